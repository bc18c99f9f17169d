// Stands in for an engine's job system. All that Fracas needs of one is a parallel for.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

class ThreadPool {
public:
    explicit ThreadPool(unsigned helpers) {
        for (unsigned n = 0; n < helpers; n++) workers.emplace_back([this] { help(); });
    }

    ~ThreadPool() {
        {
            std::lock_guard lock(mutex);
            stopping = true;
        }
        changed.notify_all();
        for (std::thread &worker : workers) worker.join();
    }

    // The calling thread counts too.
    uint32_t threads() const { return uint32_t(workers.size()) + 1; }

    // Calls task(data) here and on up to count - 1 helpers, and returns when none is still at it.
    void run(uint32_t count, void (*task)(void *), void *data) {
        std::unique_lock lock(mutex);
        job = {task, data};
        wanted = count - 1;
        lock.unlock();
        changed.notify_all();
        task(data);
        lock.lock();
        wanted = 0; // The work is all taken, so a helper that has not woken yet need not.
        changed.wait(lock, [this] { return running == 0; });
        runs++;
    }

    unsigned runs = 0;

private:
    struct Job {
        void (*task)(void *);
        void *data;
    };

    void help() {
        std::unique_lock lock(mutex);
        for (;;) {
            changed.wait(lock, [this] { return stopping || wanted > 0; });
            if (stopping) return;
            wanted--;
            running++;
            Job mine = job;
            lock.unlock();
            mine.task(mine.data);
            lock.lock();
            running--;
            changed.notify_all();
        }
    }

    std::mutex mutex;
    std::condition_variable changed;
    Job job = {};
    uint32_t wanted = 0, running = 0;
    bool stopping = false;
    std::vector<std::thread> workers;
};
