// The header compiles alone as C++11, twice, and beside the macros that Unreal, Qt and windows.h define.
#define check(x) x x
#define verify(x) x x
#define slots
#define min(a, b) a b
#define max(a, b) a b
#define near
#define far

#include <fracas.h>
#include <fracas.h>

static_assert(sizeof(FracasRequest) == 24 + sizeof(void *), "a crowd's requests are kept small");
static_assert(sizeof(FracasCast) == FRACAS_MAX_ROLES * sizeof(uint32_t), "a cast has an id for each role");
