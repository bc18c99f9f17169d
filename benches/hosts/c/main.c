// The benchmark's contender in C. benches/src/host.rs starts it, and describes what they say to each other.
#define _POSIX_C_SOURCE 200809L

#include <fracas.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct Soldier {
    uint32_t id;
    float feet[3], forward[3];
    uint32_t team, flags, target;
    float seconds_to_impact;
    float the_games_own[5];
} Soldier;

typedef struct Ask {
    uint32_t asker, set;
} Ask;

typedef struct Frame {
    Soldier *soldiers;
    Ask *asks;
} Frame;

static FracasKernel *kernel;
static FracasSet sets[64];
static float *radii;
static FracasRequest *requests;
static FracasAnswer *answers;
static uint32_t pairs, has_pickers, soldier_count, ask_count;

static void ok(FracasStatus status) {
    if (status != FRACAS_STATUS_OK) {
        fprintf(stderr, "%s\n", fracas_message());
        exit(1);
    }
}

// With a zero after it, for strings.
static void *receive(size_t bytes) {
    void *data = calloc(bytes + 1, 1);
    if (!data || fread(data, 1, bytes, stdin) != bytes) exit(1);
    return data;
}

static uint32_t receive_number(void) {
    uint32_t number;
    if (fread(&number, sizeof number, 1, stdin) != 1) exit(1);
    return number;
}

static void run(const Frame *frame, uint64_t tick) {
    FracasBodies bodies = {0};
    bodies.count = soldier_count;
    bodies.ids = FRACAS_FIELD(frame->soldiers, id);
    bodies.positions = FRACAS_FIELD(frame->soldiers, feet);
    bodies.facings = FRACAS_FIELD(frame->soldiers, forward);
    bodies.teams = FRACAS_FIELD(frame->soldiers, team);
    bodies.flags = FRACAS_FIELD(frame->soldiers, flags);
    if (has_pickers) {
        bodies.targets = FRACAS_FIELD(frame->soldiers, target);
        bodies.seconds_to_impact = FRACAS_FIELD(frame->soldiers, seconds_to_impact);
    }
    ok(fracas_load(kernel, &bodies, NULL));
    for (uint32_t n = 0; n < ask_count; n++) {
        requests[n].asker = frame->asks[n].asker;
        requests[n].set = sets[frame->asks[n].set];
        requests[n].gather_radius_cm = radii[frame->asks[n].set];
    }
    ok(pairs ? fracas_pair(kernel, requests, ask_count, 0, tick, answers, ask_count)
             : fracas_find(kernel, requests, ask_count, answers, ask_count));
}

static bool allow(void *context, uint32_t asker, uint32_t body) { return (void)context, asker != body; }

static float score_alike(void *context, uint32_t asker, uint32_t body) { return (void)context, (float)(asker == body); }

static bool never_block(void *context, const FracasPoint *slot, float radius) { return (void)context, (void)slot, radius < 0; }

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

int main(void) {
    FracasKernelDef def = fracas_default_kernel_def(fracas_frame_unreal());
    ok(fracas_create(FRACAS_ABI_VERSION, &def, &kernel));
    uint32_t size = receive_number();
    ok(fracas_add_text(kernel, "content.json", receive(size), size));
    FracasTag tags[32];
    uint32_t tag_count = receive_number();
    for (uint32_t n = 0; n < tag_count; n++) ok(fracas_add_tag(kernel, receive(receive_number()), &tags[n]));
    ok(fracas_set_flag_tags(kernel, tags, tag_count));
    uint32_t set_count = receive_number();
    for (uint32_t n = 0; n < set_count; n++) ok(fracas_get_set(kernel, receive(receive_number()), &sets[n]));
    radii = receive(set_count * sizeof *radii);

    pairs = receive_number();
    has_pickers = receive_number();
    if (receive_number()) {
        ok(fracas_set_rule(kernel, "rule", &(FracasRule){.allows_candidate = allow}));
        ok(fracas_set_scorer(kernel, "scorer", &(FracasScorer){.score = score_alike}));
        ok(fracas_set_walls(kernel, &(FracasWalls){.blocks = never_block}));
    }
    soldier_count = receive_number();
    ask_count = receive_number();
    uint32_t frame_count = receive_number();
    Frame *frames = calloc(frame_count, sizeof *frames);
    for (uint32_t n = 0; n < frame_count; n++) {
        frames[n].soldiers = receive(soldier_count * sizeof(Soldier));
        frames[n].asks = receive(ask_count * sizeof(Ask));
    }
    requests = calloc(ask_count, sizeof *requests);
    answers = calloc(ask_count, sizeof *answers);
    for (uint32_t n = 0; n < ask_count; n++) requests[n] = fracas_default_request(0, sets[0]);

    run(&frames[0], 0);
    for (uint32_t n = 0; n < ask_count; n++) {
        FracasRowInfo row = {0};
        if (!answers[n].refusal) ok(fracas_get_row_info(kernel, answers[n].row, &row));
        uint32_t numbers[2] = {answers[n].refusal, row.number};
        fwrite(numbers, sizeof numbers, 1, stdout);
        fwrite(&answers[n].fit_cm, sizeof(float), 1, stdout);
        fwrite(&answers[n].cast, sizeof(FracasCast), 1, stdout);
    }
    for (uint64_t tick = 0; fflush(stdout) == 0;) {
        uint32_t milliseconds;
        if (fread(&milliseconds, sizeof milliseconds, 1, stdin) != 1) break;
        for (double end = now() + milliseconds * 1e-3; now() < end;) {
            for (uint32_t n = 0; n < frame_count; n++) {
                double start = now();
                run(&frames[n], tick++);
                double seconds = now() - start;
                fwrite(&seconds, sizeof seconds, 1, stdout);
            }
        }
        double end_of_turn = -1;
        fwrite(&end_of_turn, sizeof end_of_turn, 1, stdout);
    }
    return 0;
}
