// Compiles and runs seeded random scripts in the Duktape engine. Each seed
// takes its own paths through one program, as the members of a fleet do. usage:
// app SEED SCRIPTS
#include "duktape.h"

#include <stdio.h>
#include <stdlib.h>

// Each @ stands for another expression.
static const char *const Forms[] = {
    "(@+@)",
    "[@,@]",
    "({key:@})",
    "(@?@:@)",
    "(function(a){return @})(@)",
    "JSON.parse(JSON.stringify([@]))",
    "[1,2].map(function(a){return @})",
    "String(@).replace(/(\\d+|[a-c])/g,'<$1>')",
    "(function(){try{throw @}catch(e){return e}})()",
};
static const char *const Atoms[] = {"a", "12.5", "'text'", "null"};

static char Script[1 << 20];
static size_t Length;

static void expression(int Depth) {
  const char *Form = Depth ? Forms[random() % (sizeof Forms / sizeof *Forms)]
                           : Atoms[random() % (sizeof Atoms / sizeof *Atoms)];
  for (; *Form; ++Form)
    if (*Form == '@')
      expression(Depth - 1);
    else
      Script[Length++] = *Form;
}

int main(int Count, char **Words) {
  if (Count != 3)
    return 2;
  srandom(strtoul(Words[1], NULL, 10));
  duk_context *Engine = duk_create_heap_default();
  duk_eval_string_noresult(Engine, "var a = 1");
  int Failures = 0;
  for (long Left = strtol(Words[2], NULL, 10); Left > 0; --Left) {
    Length = 0;
    expression(4);
    Failures += duk_peval_lstring_noresult(Engine, Script, Length) != 0;
  }
  duk_destroy_heap(Engine);
  printf("%d scripts failed\n", Failures);
  return 0;
}
