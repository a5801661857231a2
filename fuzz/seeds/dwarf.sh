# One small library, with debug info in each form.
while read -r name flags; do
  clang++-22 -O1 -fPIC -shared -nostdlib -fuse-ld=lld -fno-exceptions \
    -fno-asynchronous-unwind-tables -fdebug-compilation-dir=. -Wl,--build-id \
    "-ffile-prefix-map=$here=." $flags "$here/seeds/program.cpp" -o "$name"
done <<END
v4 -gdwarf-4 -ffunction-sections
v5 -gdwarf-5
v5-64 -gdwarf-5 -gdwarf64 -ffunction-sections
line-tables -gmlt -gz
lto -g -flto
elf32 -g --target=i386-linux-gnu
END
clang++-22 -O1 -g -fdebug-compilation-dir=. "-ffile-prefix-map=$here=." \
  -c "$here/seeds/program.cpp" -o object

# The forms that distributions make of it.
objcopy --compress-debug-sections=zlib-gnu v5 zdebug
objcopy --compress-debug-sections=zlib-gnu object zdebug-object
objcopy --compress-debug-sections=zstd v5 zstd
eu-elfcompress -q -f -t zlib -n '.*' -o tables v5
cp v4 dwz && cp v4 dwz-twin && dwz -m supplement dwz dwz-twin && rm dwz-twin
llvm-strip-22 -g v5 -o symbols && xz symbols
llvm-objcopy-22 --strip-all --add-section .gnu_debugdata=symbols.xz v5 mini && rm symbols.xz
