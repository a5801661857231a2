# The symbols of one small library, in both byte orders.
for target in x86_64 powerpc64; do
  clang++-22 -O1 -g -fPIC -shared -nostdlib -fuse-ld=lld -fno-exceptions \
    "--target=$target-linux-gnu" -fdebug-compilation-dir=. -Wl,--build-id \
    "-ffile-prefix-map=$here=." "$here/seeds/program.cpp" -o library
  llvm-gsymutil-22 --convert=library -o "$target" > /dev/null
  rm library
done
