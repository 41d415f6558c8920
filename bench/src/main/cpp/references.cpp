// The native references: Boost.Bloom, and a loop that reads one prefetched cache line for each key.
// They get the keys, chunks and batches that the JVM's libraries get, and print the same raw results.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

#if __has_include(<boost/bloom.hpp>)
#include <boost/version.hpp>
// Batch lookups came with this version.
#if BOOST_VERSION >= 109000
#include <boost/bloom.hpp>
#define HAS_BOOST_BLOOM
#endif
#endif

#ifdef HAS_BOOST_BLOOM
#define BOOST_NAME ("Boost " + std::to_string(BOOST_VERSION / 100000) + "." + std::to_string(BOOST_VERSION / 100 % 1000)).c_str()
#else
#define BOOST_NAME "no Boost"
#endif

namespace {

using Key = std::uint64_t;
using Clock = std::chrono::steady_clock;

constexpr std::size_t CHUNK = 5000;
constexpr std::size_t BATCH = 1000;

struct Job {
    const char* name;
    std::string library;
    std::size_t keys;
    double rate;
    std::size_t probe_keys;
    int iterations;
    std::chrono::milliseconds iteration_time;
    std::vector<std::string> ops;
};

// Every answer ends up in one of these, so that no call can be optimized away.
volatile std::size_t sink;
bool answers[BATCH];

Key scramble(Key id) {
    Key key = (id + 1) * 0x9E3779B97F4A7C15;
    key = (key ^ key >> 32) * 0xD6E8FEB86659FD93;
    return key ^ key >> 32;
}

Key member(std::size_t index) { return scramble(2 * index); }

Key stranger(std::size_t index) { return scramble(2 * index + 1); }

std::vector<Key> probes(const Job& job, std::size_t hits) {
    std::vector<Key> keys(job.probe_keys);
    for (std::size_t i = 0; i < keys.size(); i++) {
        keys[i] = i < hits ? member(i * job.keys / hits) : stranger(i);
    }
    std::shuffle(keys.begin(), keys.end(), std::mt19937_64(1));
    return keys;
}

// `prepare` returns the next chunk of keys and is not timed. The first iteration warms up.
template <typename Prepare, typename Run>
void measure(const Job& job, const std::string& op, Prepare prepare, Run run) {
    std::printf("%s %s t1\tnanos\t", job.name, op.c_str());
    for (int iteration = 0; iteration <= job.iterations; iteration++) {
        std::chrono::duration<double, std::nano> timed{};
        std::size_t done = 0;
        const auto end = Clock::now() + job.iteration_time;
        do {
            const Key* keys = prepare();
            const auto start = Clock::now();
            sink = run(keys);
            timed += Clock::now() - start;
            done += CHUNK;
        } while (Clock::now() < end);
        if (iteration > 0) {
            std::printf("%g%c", timed.count() / done, iteration < job.iterations ? ' ' : '\n');
        }
    }
}

auto going_round(const std::vector<Key>& keys) {
    return [&keys, at = std::size_t{0}]() mutable {
        at = (at + CHUNK) % keys.size();
        return keys.data() + at;
    };
}

// No filter that takes a cache line for each key can be faster than this, in the textbook filter's memory.
void read_lines(const Job& job) {
    struct alignas(64) Line {
        Key first_word = 1;
    };
    const double bits_per_key = -std::log(job.rate) / (std::log(2) * std::log(2));
    const std::vector<Line> lines(job.keys * bits_per_key / 512 + 1);
    const std::vector<Key> keys = probes(job, 0);
    const Line* first = lines.data();
    const std::size_t count = lines.size();
    const auto line_of = [=](Key key) { return first + ((key >> 32) * count >> 32); };
    measure(job, "lookup-batch", going_round(keys), [=](const Key* chunk) {
        constexpr std::size_t AHEAD = 48;
        std::size_t sum = 0;
        for (std::size_t i = 0; i < CHUNK - AHEAD; i++) {
            __builtin_prefetch(line_of(chunk[i + AHEAD]));
            sum += line_of(chunk[i])->first_word;
        }
        for (std::size_t i = CHUNK - AHEAD; i < CHUNK; i++) {
            sum += line_of(chunk[i])->first_word;
        }
        return sum;
    });
    std::printf("%s\tbits-per-key\t%g\n", job.name, 512.0 * count / job.keys);
}

#ifdef HAS_BOOST_BLOOM
template <typename Filter>
std::size_t look_up(const Filter& filter, const Key* keys, bool in_batches) {
    std::size_t found = 0;
    if (!in_batches) {
        for (std::size_t i = 0; i < CHUNK; i++) {
            found += filter.may_contain(keys[i]);
        }
        return found;
    }
    for (const Key* batch = keys; batch < keys + CHUNK; batch += BATCH) {
        bool* answer = answers;
        filter.may_contain(batch, batch + BATCH, [&](Key, bool present) { found += *answer++ = present; });
        sink = answers[found % BATCH];
    }
    return found;
}

template <typename Filter>
std::size_t add(Filter& filter, const Key* keys, bool in_batches) {
    if (in_batches) {
        for (const Key* batch = keys; batch < keys + CHUNK; batch += BATCH) {
            filter.insert(batch, batch + BATCH);
        }
    } else {
        for (std::size_t i = 0; i < CHUNK; i++) {
            filter.insert(keys[i]);
        }
    }
    return CHUNK;
}

const Key* make_chunk(std::vector<Key>& chunk, Key (*key_at)(std::size_t), std::size_t first) {
    for (std::size_t i = 0; i < CHUNK; i++) {
        chunk[i] = key_at(first + i);
    }
    return chunk.data();
}

template <typename Filter>
void run_boost(const Job& job) {
    Filter filter(job.keys, job.rate);
    std::vector<Key> chunk(CHUNK);
    for (std::size_t at = 0; at < job.keys; at += CHUNK) {
        add(filter, make_chunk(chunk, member, at), true);
    }
    std::size_t false_positives = 0;
    for (std::size_t at = 0; at < job.probe_keys; at += CHUNK) {
        false_positives += look_up(filter, make_chunk(chunk, stranger, at), true);
    }
    std::printf("%s\tfalse-positives\t%zu %zu\n", job.name, false_positives, job.probe_keys);
    std::printf("%s\tbits-per-key\t%g\n", job.name, double(filter.capacity()) / job.keys);

    const std::vector<Key> mix = probes(job, job.probe_keys / 2);
    const std::vector<Key> strangers = probes(job, 0);
    for (const std::string& op : job.ops) {
        const bool in_batches = op.find("batch") != std::string::npos;
        if (op.find("lookup") == 0) {
            measure(job, op, going_round(mix), [&](const Key* keys) { return look_up(filter, keys, in_batches); });
            continue;
        }
        auto ready_keys = going_round(strangers);
        std::size_t added = 0;
        const auto new_keys = [&] {
            if (added % job.keys == 0) {
                filter.clear();
            }
            added += CHUNK;
            return 2 * job.keys <= job.probe_keys ? ready_keys() : make_chunk(chunk, stranger, added);
        };
        measure(job, op, new_keys, [&](const Key* keys) { return add(filter, keys, in_batches); });
    }
}
#endif

}  // namespace

int main(int argc, char** argv) {
    if (argc < 9) {
        std::fprintf(stderr, "usage: references NAME LIBRARY KEYS RATE PROBES ITERATIONS MILLIS OP...\n");
        return 2;
    }
    const Job job{argv[1], argv[2], std::stoull(argv[3]), std::stod(argv[4]), std::stoull(argv[5]),
                  std::stoi(argv[6]), std::chrono::milliseconds(std::stoi(argv[7])), {argv + 8, argv + argc}};
    std::printf("%s\tversions\t%s, compiled by g++ %s with `%s`\n", job.name, BOOST_NAME, __VERSION__, FLAGS);
    if (job.library == "line-read") {
        read_lines(job);
        return 0;
    }
#ifdef HAS_BOOST_BLOOM
    using namespace boost::bloom;
    if (job.library == "boost-multiblock") {
        run_boost<filter<Key, 1, fast_multiblock32<8>>>(job);
    } else {
        run_boost<filter<Key, 1, block<std::uint64_t, 5>>>(job);
    }
#else
    std::printf("%s\tskipped\tneeds the headers of Boost 1.90 or later\n", job.name);
#endif
}
