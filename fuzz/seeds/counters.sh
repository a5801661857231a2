printf '# IR level\r\n:ir\nmain\n12\n1\n99\n' >text
memprof-dump merge text "$here/seeds/records.yaml" -o both 2>/dev/null
sed '1,/^#--- v11/d' "$here/../test/indexed/pgo-newer-raw.test" | base64 -d | gunzip >raw
