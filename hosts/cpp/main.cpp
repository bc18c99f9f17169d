// A game's whole side of paired actions, for 10,000 soldiers in Unreal's axes: centimetres, +X forward, +Y right, +Z up.
// Fracas chooses casts and slots. The game marks them busy, glides them into place, and lets them go.
// Usage: battle moves.ron
#include <fracas.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <unordered_map>

#include "thread_pool.h"

constexpr uint32_t STAGGERED = 1 << 0, COUNTERABLE = 1 << 1;
constexpr int GLIDE_TICKS = 6, PLAY_TICKS = 20;

struct Vector {
    double x, y, z;
};

struct Soldier {
    uint32_t id;
    Vector feet, forward;
    uint8_t team;
    bool busy;
    uint32_t state;
};

// One paired action under way. It names its members by id, since any of them may be gone by the next tick.
struct Play {
    FracasCast cast;
    FracasPose slots[FRACAS_MAX_ROLES];
    size_t roles;
    int age;
};

static void check(FracasStatus status) {
    if (status != FRACAS_STATUS_OK) throw std::runtime_error(fracas_message());
}

class Game {
public:
    Game(const std::string &moves_file, ThreadPool &pool) {
        FracasKernelDef def = fracas_default_kernel_def(fracas_frame_unreal());
        def.jobs.context = &pool;
        def.jobs.threads = pool.threads();
        def.jobs.run = [](void *context, uint32_t count, FracasTask task, void *data) {
            static_cast<ThreadPool *>(context)->run(count, task, data);
        };
        def.reserved_bytes = fracas_bytes_to_reserve(10000, 10000);
        check(fracas_create(FRACAS_ABI_VERSION, &def, &kernel));

        std::ifstream file(moves_file, std::ios::binary);
        if (!file) throw std::runtime_error(moves_file + " cannot be read");
        std::string text(std::istreambuf_iterator<char>(file), {});
        check(fracas_add_text(kernel, moves_file.c_str(), text.data(), text.size()));
        check(fracas_get_set(kernel, "Moves", &moves));

        FracasTag flags[2];
        check(fracas_add_tag(kernel, "State.Staggered", &flags[0]));
        check(fracas_add_tag(kernel, "Attack.Counterable", &flags[1]));
        check(fracas_set_flag_tags(kernel, flags, 2));
    }
    Game(const Game &) = delete;
    ~Game() { fracas_destroy(kernel); }

    void spawn(const Soldier &soldier) {
        places[soldier.id] = soldiers.size();
        soldiers.push_back(soldier);
    }

    // Fracas need not be told: the next load simply lacks it.
    void despawn(uint32_t id) {
        size_t place = places.at(id);
        soldiers[place] = soldiers.back();
        places[soldiers[place].id] = place;
        soldiers.pop_back();
        places.erase(id);
    }

    Soldier *find(uint32_t id) {
        auto place = places.find(id);
        return place == places.end() ? nullptr : &soldiers[place->second];
    }

    // Everyone looks for an opening, as a prompt or an AI would. Then some of those who have one take it.
    void start_plays(uint64_t tick) {
        load();
        requests.assign(soldiers.size(), fracas_default_request(0, moves));
        answers.resize(soldiers.size());
        for (size_t n = 0; n < soldiers.size(); n++) requests[n].asker = soldiers[n].id;
        check(fracas_find(kernel, requests.data(), requests.size(), answers.data(), answers.size()));

        size_t askers = 0;
        for (size_t n = 0; n < soldiers.size(); n++) {
            bool presses = answers[n].refusal == FRACAS_REFUSAL_NONE && (soldiers[n].id + tick) % 4 == 0;
            if (presses) requests[askers++] = requests[n];
        }
        check(fracas_pair(kernel, requests.data(), askers, /* seed */ 1, tick, answers.data(), answers.size()));
        for (size_t n = 0; n < askers; n++) {
            if (answers[n].refusal == FRACAS_REFUSAL_NONE) start(answers[n]);
        }
    }

    void advance_plays() {
        plays.erase(std::remove_if(plays.begin(), plays.end(), [this](Play &play) { return !advance(play); }), plays.end());
    }

    std::vector<Soldier> soldiers;
    std::vector<Play> plays;
    FracasKernel *kernel = nullptr;

private:
    void load() {
        FracasBodies bodies = {};
        bodies.count = soldiers.size();
        bodies.ids = FRACAS_FIELD(soldiers.data(), id);
        bodies.positions = FRACAS_FIELD(soldiers.data(), feet);
        bodies.facings = FRACAS_FIELD(soldiers.data(), forward);
        bodies.teams = FRACAS_FIELD(soldiers.data(), team);
        bodies.flags = FRACAS_FIELD(soldiers.data(), state);
        bodies.busy = FRACAS_FIELD(soldiers.data(), busy);
        check(fracas_load(kernel, &bodies, nullptr));
    }

    // A claim ends with fracas_pair, so from here on it is the busy mark that keeps others off.
    void start(const FracasAnswer &answer) {
        Play play = {};
        play.cast = answer.cast;
        check(fracas_slots(kernel, answer.row, &answer.cast, nullptr, nullptr, play.slots, FRACAS_MAX_ROLES, &play.roles));
        mark_busy(play, true);
        plays.push_back(play);
    }

    // Returns whether the play goes on.
    bool advance(Play &play) {
        bool is_whole = true;
        for (uint32_t id : play.cast.ids) is_whole &= id == FRACAS_NONE || find(id);
        if (!is_whole || play.age == PLAY_TICKS) {
            mark_busy(play, false);
            return false;
        }
        for (size_t role = 0; role < play.roles && play.age < GLIDE_TICKS; role++) {
            if (Soldier *member = find(play.cast.ids[role])) glide(*member, play.slots[role], GLIDE_TICKS - play.age);
        }
        play.age++;
        return true;
    }

    static void glide(Soldier &soldier, const FracasPose &slot, int ticks_left) {
        soldier.feet.x += (slot.position.x - soldier.feet.x) / ticks_left;
        soldier.feet.y += (slot.position.y - soldier.feet.y) / ticks_left;
        soldier.feet.z += (slot.position.z - soldier.feet.z) / ticks_left;
        soldier.forward = {slot.facing.x, slot.facing.y, slot.facing.z};
    }

    void mark_busy(const Play &play, bool busy) {
        for (uint32_t id : play.cast.ids) {
            if (Soldier *member = find(id)) member->busy = busy;
        }
    }

    FracasSet moves = {};
    std::unordered_map<uint32_t, size_t> places;
    std::vector<FracasRequest> requests;
    std::vector<FracasAnswer> answers;
};

// A jittered grid, with the teams mixed.
static Soldier recruit(uint32_t id) {
    uint32_t dice = id * 2654435761u >> 8;
    Vector feet = {id % 100 * 150.0 + dice % 100, id / 100 * 150.0 + dice / 100 % 100, 0};
    uint32_t state = id % 7 == 0 ? STAGGERED : id % 5 == 0 ? COUNTERABLE : 0;
    return {id, feet, {dice % 3 - 1.0, 1, 0}, uint8_t(dice / 7 % 2), false, state};
}

static void report(uint64_t tick, Game &game, const char *what) {
    size_t busy = size_t(std::count_if(game.soldiers.begin(), game.soldiers.end(), [](Soldier &it) { return it.busy; }));
    std::printf("tick %d: %s; %zu plays, %zu busy\n", int(tick), what, game.plays.size(), busy);
}

int main(int argc, char **argv) try {
    ThreadPool pool(3);
    Game game(argc > 1 ? argv[1] : "moves.ron", pool);
    for (uint32_t id = 0; id < 10000; id++) game.spawn(recruit(id));

    for (uint64_t tick = 0; tick == 0 || !game.plays.empty(); tick++) {
        game.advance_plays();
        if (tick == 0) {
            game.start_plays(tick);
            uint32_t checksum = 0;
            for (const Play &play : game.plays) checksum = (checksum * 31 + play.cast.ids[0]) * 31 + play.cast.ids[1];
            std::printf("%zu casts, checksum %u\n", game.plays.size(), unsigned(checksum));
        } else if (tick == 1) {
            game.start_plays(tick);
            report(tick, game, "more start among those who are free");
        } else if (tick == 3) {
            game.despawn(game.plays[0].cast.ids[1]);
            report(tick, game, "a victim vanishes in mid-glide");
        } else if (tick == 4) {
            report(tick, game, "its attacker is let go");
        } else if (tick == GLIDE_TICKS) {
            const Soldier &victim = *game.find(game.plays[0].cast.ids[1]);
            std::printf("tick %d: %u has glided to %.1f, %.1f\n", int(tick), unsigned(victim.id), victim.feet.x, victim.feet.y);
        } else if (game.plays.empty()) {
            report(tick, game, "all have ended");
        }
    }
    FracasMemory memory;
    check(fracas_get_memory(game.kernel, &memory));
    std::printf("the pool was %s, and %d allocations fell outside the reserve\n", pool.runs ? "used" : "idle",
                int(memory.allocator_calls));
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
