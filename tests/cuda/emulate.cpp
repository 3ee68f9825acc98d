// Runs the kernels of cuda.cu on a CPU, a thread for each lane, and holds them to plain loops. This checks their
// indexing, given the fragment layouts of NVIDIA's PTX manual. Only a card can check the instructions themselves.
//
// tests/outside_cuda.rs builds and runs it.

#include <barrier>
#include <bit>
#include <cmath>
#include <cstdio>
#include <functional>
#include <memory>
#include <random>
#include <thread>
#include <vector>

using Half = _Float16;
struct uint4 { unsigned x, y, z, w; };
struct float2 { float x, y; };
struct Place { int x, y; };

#define __global__
#define __shared__ static
#define __launch_bounds__(threads)
#define make_uint4(...) uint4{__VA_ARGS__}
#define make_float2(...) float2{__VA_ARGS__}

struct Warp {
    std::barrier<> meeting{32};
    // Two of each, so that one meeting an instruction is enough.
    uint4 a[2][32], b[2][32];
    const uint4* rows[2][32];
};

thread_local Place threadIdx;
thread_local Warp* warp_state;
thread_local int turn;
Place blockIdx, blockDim, gridDim;
std::barrier<>* block_meeting;

void __syncthreads() { block_meeting->arrive_and_wait(); }
float widen(unsigned short half) { return std::bit_cast<Half>(half); }
unsigned bits(float number) { return std::bit_cast<unsigned short>(Half(number)); }
unsigned narrow(float low, float high) { return bits(low) | bits(high) << 16; }
void start_copy(uint4* to, const uint4* from) { *to = *from; }
void finish_copies() {}
void atomicAdd(float* sum, float more) { *sum += more; }

unsigned __vcmpgts2(unsigned a, unsigned b) {
    return (short(a) > short(b) ? 0xffff : 0) | (short(a >> 16) > short(b >> 16) ? 0xffff0000 : 0);
}

void multiply(float (&sums)[4], uint4 a, unsigned b0, unsigned b1) {
    const int lane = threadIdx.x % 32, side = turn ^= 1;
    warp_state->a[side][lane] = a;
    warp_state->b[side][lane] = {b0, b1};
    warp_state->meeting.arrive_and_wait();
    for (int index = 0; index < 4; index++) {
        const int row = lane / 4 + index / 2 * 8, column = lane % 4 * 2 + index % 2;
        for (int k = 0; k < 16; k++) {
            const auto element = [=](const uint4* lanes, int group, int reg) {
                return widen((&lanes[4 * group + k % 8 / 2].x)[reg] >> k % 2 * 16);
            };
            sums[index] += element(warp_state->a[side], row % 8, row / 8 + k / 8 * 2) * element(warp_state->b[side], column, k / 8);
        }
    }
}

uint4 transposed(const uint4* row) {
    const int lane = threadIdx.x % 32, side = turn ^= 1;
    warp_state->rows[side][lane] = row;
    warp_state->meeting.arrive_and_wait();
    const auto pair = [=](int matrix) {
        const auto half = [=](int row) { return ((const unsigned short*)warp_state->rows[side][8 * matrix + row])[lane / 4]; };
        return half(lane % 4 * 2) | unsigned(half(lane % 4 * 2 + 1)) << 16;
    };
    return {pair(0), pair(1), pair(2), pair(3)};
}

#define BOARDS 4
constexpr int LENGTH = 32, FIRST = 5, SQUARES = 3, ROWS = 7;
bool HALVED;
#define EMBED
#define run embed
#include "cuda.cu"
#undef EMBED
#undef run
#define SPREAD
#define run spread
#include "cuda.cu"
#undef SPREAD
#undef run
#define PACK
#define run pack
#include "cuda.cu"
#undef PACK
#undef run
#define GATE
#define run gate
#include "cuda.cu"
#undef GATE
#undef run
#define CORRELATE
#define run correlate
#include "cuda.cu"
#undef CORRELATE
#undef run
#define CONVOLVE
bool FORWARDS;
int EXTRA_ROWS;
#define run convolve
#include "cuda.cu"

// The lanes of a kernel that never meet run one after another.
void launch(Place blocks, int threads, bool lanes_meet, const std::function<void()>& kernel) {
    gridDim = blocks, blockDim = {threads, 1};
    for (int block = 0; block < blocks.x * blocks.y; block++) {
        blockIdx = {block % blocks.x, block / blocks.x};
        std::barrier<> meeting(threads);
        block_meeting = &meeting;
        const auto warps = std::make_unique<Warp[]>(threads / 32);
        std::vector<std::jthread> lanes;
        for (int thread = 0; thread < threads; thread++) {
            const auto lane = [&, thread] { threadIdx = {thread, 0}, warp_state = &warps[thread / 32], kernel(); };
            lanes_meet ? void(lanes.emplace_back(lane)) : lane();
        }
    }
}

constexpr int SIZE = BOARDS * 64 * WIDTH, BIASES = 9 * WIDTH * WIDTH, SPLITS = 3;

// Calls `visit` with the indices of the input, the weight and the output of every product in the convolution.
void products(const auto& visit) {
    for (int square = 0; square < BOARDS * 64; square++) {
        for (int tap = 0; tap < 9; tap++) {
            const int dy = tap / 3 - 1, dx = tap % 3 - 1;
            if (unsigned(square / 8 % 8 + dy) > 7 || unsigned(square % 8 + dx) > 7) continue;
            for (int pair = 0; pair < WIDTH * WIDTH; pair++) {
                visit((square + 8 * dy + dx) * WIDTH + pair / WIDTH, tap * WIDTH * WIDTH + pair, square * WIDTH + pair % WIDTH);
            }
        }
    }
}

int compare(const char* what, const auto& found, const std::vector<float>& expected) {
    double error = 0, size = 0;
    for (size_t index = 0; index < expected.size(); index++) {
        error += std::pow(float(found[index]) - expected[index], 2), size += std::pow(expected[index], 2);
    }
    std::printf("%s %g\n", what, std::sqrt(error / size));
    return !(std::sqrt(error / size) < 1e-3);
}

int main() {
    std::mt19937 rng(1);
    const auto random = [&](auto numbers) {
        for (auto& number : numbers) number = Half(int(rng() % 2001) / 1000.0f - 1);
        return numbers;
    };
    const auto eights = [](const std::vector<Half>& numbers) { return (uint4*)numbers.data(); };
    const auto boards = random(std::vector<Half>(SIZE)), extra = random(boards), gradient = random(boards);
    const auto filter = random(std::vector<float>(BIASES + WIDTH));
    std::vector<Half> packed(2 * BIASES), out(SIZE);
    std::vector<float> forwards(SIZE), backwards(SIZE), gated(SIZE), of_filter(filter.size());
    products([&](int in, int weight, int to) {
        forwards[to] += float(boards[in]) * filter[weight];
        backwards[in] += float(gradient[to]) * filter[weight];
        of_filter[weight] += float(boards[in]) * float(gradient[to]);
    });

    int failures = 0;
    // `filter` serves as the table. Some places are repeated, and some lie on either side of its own.
    std::vector<int> places(BOARDS * LENGTH);
    std::vector<float> sums(BOARDS * SQUARES * WIDTH), of_table(ROWS * WIDTH);
    for (int index = 0; index < BOARDS * LENGTH; index++) {
        const int place = (places[index] = rng() % (2 * FIRST + SQUARES * ROWS)) - FIRST;
        for (int channel = 0; channel < WIDTH && place >= 0 && place < SQUARES * ROWS; channel++) {
            const int sum = (index / LENGTH * SQUARES + place / ROWS) * WIDTH + channel, weight = place % ROWS * WIDTH + channel;
            sums[sum] += filter[weight], of_table[weight] += gradient[sum];
        }
    }
    const auto embed_and_spread = [&](auto numbers) {
        std::vector<float> table(of_table.size());
        HALVED = sizeof numbers[0] == 2;
        launch({BOARDS * WIDTH / 32, 1}, 32, false, [&] { spread(places.data(), numbers.data(), table.data()); });
        launch({BOARDS * WIDTH / 32, 1}, 32, false, [&] { embed(places.data(), filter.data(), numbers.data()); });
        return compare("spread", table, of_table) + compare("embed", numbers, sums);
    };
    failures += embed_and_spread(gradient) + embed_and_spread(std::vector<float>(gradient.begin(), gradient.end()));

    launch({2 * BIASES / 8 / 256, 1}, 256, false, [&] { pack(filter.data(), eights(packed)); });
    const auto convolved = [&](const std::vector<Half>& input) {
        const auto kernel = [&] { convolve(eights(input), eights(packed), filter.data(), eights(extra), eights(out)); };
        launch({BOARDS / 4 * SLABS, 1}, 128, true, kernel);
        return out;
    };
    failures += compare("backwards", convolved(gradient), backwards);
    for (const int rows : {1, 64}) {
        FORWARDS = true, EXTRA_ROWS = rows;
        auto expected = forwards;
        for (int index = 0; index < SIZE; index++) {
            const float more = extra[rows == 1 ? index / (64 * WIDTH) * WIDTH + index % WIDTH : index];
            expected[index] = std::fmax(expected[index] + filter[BIASES + index % WIDTH] + more, 0);
        }
        failures += compare("forwards", convolved(boards), expected);
    }

    for (int index = 0; index < SIZE; index++) {
        gated[index] = boards[index] > 0 ? float(gradient[index]) : 0;
        of_filter[BIASES + index % WIDTH] += gradient[index];
    }
    launch({BOARDS * WIDTH / 32, 1}, 256, false, [&] { gate(eights(boards), eights(gradient), eights(out)); });
    failures += compare("gate", out, gated);

    std::vector<float> partial(SPLITS * filter.size(), NAN);
    launch({SLABS * SLABS, SPLITS}, 384, true, [&] { correlate(eights(boards), eights(gradient), partial.data()); });
    for (size_t index = filter.size(); index < partial.size(); index++) partial[index % filter.size()] += partial[index];
    return failures + compare("filter", partial, of_filter);
}
