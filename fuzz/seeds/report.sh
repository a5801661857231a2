cp "$here"/seeds/{dump,records}.yaml .
memprof-dump assemble "$here/seeds/raw.yaml" -o raw
memprof-dump merge records.yaml -o indexed 2>/dev/null
for input in records.yaml raw; do
  memprof-dump export --format=json $input -o ${input%.*}.json 2>/dev/null
done
