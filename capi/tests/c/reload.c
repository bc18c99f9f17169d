// Loads, uses, destroys and unloads the shared library 100 times, as an editor does with a plug-in. It must really
// unload, and leave no thread behind. Valgrind sees to the memory.
#define _GNU_SOURCE

#include <dirent.h>
#include <dlfcn.h>
#include <fracas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

// Declares a variable that stands in for the function of the same name.
#define IMPORT(name) \
    __typeof__(name) *name; \
    REQUIRE((*(void **)&name = dlsym(library, #name)) != NULL)
#pragma GCC diagnostic ignored "-Wshadow"

// Enough to be shared between threads, if the library had any.
enum { CROWD = 40000 };

static const char MOVES[] = "(actions: {\"Grab\": (roles: [(name: \"A\"), (name: \"B\")])},"
                            " sets: {\"Grabs\": [(action: \"Grab\", owner_role: \"A\")]})";
static float feet[CROWD][3], forward[CROWD][3];
static FracasRequest requests[CROWD];
static FracasAnswer answers[CROWD];

static int threads(void) {
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (struct dirent *task; (task = readdir(tasks));) count += task->d_name[0] != '.';
    closedir(tasks);
    return count;
}

static void use(void *library, uint32_t count) {
    IMPORT(fracas_check_version);
    IMPORT(fracas_frame_unity);
    IMPORT(fracas_default_kernel_def);
    IMPORT(fracas_create);
    IMPORT(fracas_add_text);
    IMPORT(fracas_get_set);
    IMPORT(fracas_column);
    IMPORT(fracas_load);
    IMPORT(fracas_default_request);
    IMPORT(fracas_find);
    IMPORT(fracas_capture);
    IMPORT(fracas_message);
    IMPORT(fracas_destroy);

    REQUIRE(fracas_check_version(FRACAS_ABI_VERSION) == FRACAS_STATUS_OK);
    FracasKernel *kernel;
    FracasKernelDef def = fracas_default_kernel_def(fracas_frame_unity());
    REQUIRE(fracas_create(FRACAS_ABI_VERSION, &def, &kernel) == FRACAS_STATUS_OK);
    REQUIRE(fracas_add_text(kernel, "moves.ron", MOVES, sizeof MOVES) == FRACAS_STATUS_OK);
    FracasSet grabs;
    REQUIRE(fracas_get_set(kernel, "Grab", &grabs) == FRACAS_STATUS_NOT_FOUND && strstr(fracas_message(), "Grabs"));
    REQUIRE(fracas_get_set(kernel, "Grabs", &grabs) == FRACAS_STATUS_OK);

    FracasBodies bodies = {0};
    bodies.count = count;
    bodies.positions = FRACAS_ARRAY(feet);
    bodies.facings = FRACAS_ARRAY(forward);
    REQUIRE(fracas_load(kernel, &bodies, NULL) == FRACAS_STATUS_OK);
    for (uint32_t n = 0; n < count; n++) requests[n] = fracas_default_request(n, grabs);
    REQUIRE(fracas_find(kernel, requests, count, answers, count) == FRACAS_STATUS_OK);
    REQUIRE(answers[0].cast.ids[1] == 1 && answers[0].fit_cm == 150);
    REQUIRE(fracas_capture(kernel, requests, 1, 0, 0, FRACAS_SYNTAX_RON, NULL, 0, NULL) == FRACAS_STATUS_SHORT_BUFFER);
    REQUIRE(threads() == 1);
    REQUIRE(fracas_destroy(kernel) == FRACAS_STATUS_OK);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    for (int n = 0; n < CROWD; n++) {
        feet[n][0] = 1.5f * (float)n;
        forward[n][2] = 1;
    }
    for (int round = 0; round < 100; round++) {
        void *library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
        REQUIRE(library);
        use(library, round == 0 ? CROWD : 100);
        REQUIRE(dlclose(library) == 0);
        REQUIRE(dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD) == NULL);
    }
    return 0;
}
