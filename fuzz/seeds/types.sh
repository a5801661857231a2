# One small library, with its types in each form.
while read -r name flags; do
  clang++-22 -O1 -g -fPIC -shared -nostdlib -fuse-ld=lld -fno-exceptions -fno-rtti \
    -fno-asynchronous-unwind-tables -fdebug-compilation-dir=. \
    "-ffile-prefix-map=$here=." $flags "$here/seeds/types.cpp" -o "$name"
done <<END
v3 -gdwarf-3
v4-units -gdwarf-4 -fdebug-types-section
v5 -gdwarf-5
v5-units -gdwarf-5 -fdebug-types-section -fstandalone-debug
simple-names -gsimple-template-names
END
