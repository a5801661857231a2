# A small library that needs another, with each kind of search path.
for kind in enable disable; do
  clang++-22 -O1 -fPIC -shared -nostdlib -fuse-ld=lld -fno-exceptions \
    -fmemory-profile -Wl,--build-id,-soname,libseed.so.1 -lc \
    "-Wl,--$kind-new-dtags,-rpath,\$ORIGIN/lib" "$here/seeds/program.cpp" -o "$kind"
done
