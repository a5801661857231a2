for version in 0 2 3 4; do
  memprof-dump merge --verbatim --memprof-version=$version \
    "$here/seeds/records.yaml" -o v$version 2>/dev/null
done
