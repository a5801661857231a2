// Compiles std::string into the program, as C++20 does by itself.
//
// Before C++20, libstdc++ declares the members of std::string `extern
// template`, so they run in the system's library. That code has no frame
// pointers, counts no accesses and gets no hints. libstdc++ sets the macro that
// controls this in its own header of this name, so -D cannot change it.
//
// Programs that use libc++ may include this header to look for libstdc++.
#if __has_include_next(<bits/c++config.h>)
#include_next <bits/c++config.h>
#endif

#if defined(_GLIBCXX_EXTERN_TEMPLATE) && _GLIBCXX_EXTERN_TEMPLATE > 0
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE (-1)
#endif
