// Three heroes, three enemies and a wall, in Godot's axes: metres, -Z forward, +X right, +Y up.
// Usage: skirmish moves.ron
#include <fracas.h>
#include <stdio.h>
#include <stdlib.h>

enum { STAGGERED = 1 << 0, COUNTERABLE = 1 << 1 };
enum { FIGHTERS = 6, HEROES = 3 };

typedef struct Fighter {
    uint32_t id;
    float feet[3], forward[3];
    uint8_t team, state;
} Fighter;

static void check(FracasStatus status) {
    if (status != FRACAS_STATUS_OK) {
        fprintf(stderr, "%s\n", fracas_message());
        exit(1);
    }
}

// A real game would sweep a capsule here. This level has one wall, along x = -5.5.
static bool wall_blocks(void *level, const FracasPoint *slot, float radius_cm) {
    double gap = slot->x - *(const double *)level;
    return gap * gap < (radius_cm / 100) * (radius_cm / 100);
}

static void add_file(FracasKernel *kernel, const char *path) {
    static char text[1 << 16];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(1);
    }
    size_t size = fread(text, 1, sizeof text, file);
    fclose(file);
    check(fracas_add_text(kernel, path, text, size));
}

int main(int argc, char **argv) {
    FracasKernel *kernel;
    FracasKernelDef def = fracas_default_kernel_def(fracas_frame_godot());
    check(fracas_create(FRACAS_ABI_VERSION, &def, &kernel));

    // Once: the moves, what the game's state bits mean, and its walls.
    FracasSet moves;
    add_file(kernel, argc > 1 ? argv[1] : "moves.ron");
    check(fracas_get_set(kernel, "Moves", &moves));
    FracasTag flags[2];
    check(fracas_add_tag(kernel, "State.Staggered", &flags[0]));
    check(fracas_add_tag(kernel, "Attack.Counterable", &flags[1]));
    check(fracas_set_flag_tags(kernel, flags, 2));
    double wall_x = -5.5;
    FracasWalls walls = {0};
    walls.context = &wall_x;
    walls.blocks = wall_blocks;
    check(fracas_set_walls(kernel, &walls));

    Fighter fighters[FIGHTERS] = {
        {1, {0.0f, 0, 0.0f}, {0, 0, -1}, 0, 0},
        {2, {6.0f, 0, 0.0f}, {0, 0, -1}, 0, 0},
        {3, {-5.3f, 0, 0.0f}, {0, 0, -1}, 0, 0},
        {4, {0.4f, 0, -1.5f}, {0, 0, 1}, 1, STAGGERED},
        {5, {7.2f, 0, -0.3f}, {-1, 0, 0}, 1, COUNTERABLE},
        {6, {-5.0f, 0, -1.4f}, {0, 0, 1}, 1, STAGGERED},
    };

    // Each frame: say where everyone is, and ask for those who pressed the button.
    FracasBodies bodies = {0};
    bodies.count = FIGHTERS;
    bodies.ids = FRACAS_FIELD(fighters, id);
    bodies.positions = FRACAS_FIELD(fighters, feet);
    bodies.facings = FRACAS_FIELD(fighters, forward);
    bodies.teams = FRACAS_FIELD(fighters, team);
    bodies.flags = FRACAS_FIELD(fighters, state);
    check(fracas_load(kernel, &bodies, NULL));

    FracasRequest requests[HEROES];
    FracasAnswer answers[HEROES];
    for (int n = 0; n < HEROES; n++) requests[n] = fracas_default_request(fighters[n].id, moves);
    check(fracas_pair(kernel, requests, HEROES, /* seed */ 1, /* tick */ 0, answers, HEROES));

    for (int n = 0; n < HEROES; n++) {
        const FracasAnswer *answer = &answers[n];
        if (answer->refusal != FRACAS_REFUSAL_NONE) {
            printf("%u: %s\n", (unsigned)requests[n].asker, fracas_refusal_name(answer->refusal));
            continue;
        }
        char name[64];
        check(fracas_get_action_name(kernel, answer->action, name, sizeof name, NULL));
        printf("%u: %s, fit %.2f cm\n", (unsigned)requests[n].asker, name, answer->fit_cm);

        FracasPose slots[FRACAS_MAX_ROLES];
        size_t roles;
        check(fracas_slots(kernel, answer->row, &answer->cast, NULL, NULL, slots, FRACAS_MAX_ROLES, &roles));
        for (size_t role = 0; role < roles; role++) {
            double ahead = 0 - slots[role].position.z, right = slots[role].position.x;
            printf("  %u goes %.2f m ahead, %.2f m right\n", (unsigned)answer->cast.ids[role], ahead, right);
        }
    }
    check(fracas_destroy(kernel));
    return 0;
}
