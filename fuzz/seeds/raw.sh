memprof-dump assemble "$here/seeds/raw.yaml" -o plain
gzip -n <plain >gzip
{ echo output && cat plain && echo more; } >surrounded
