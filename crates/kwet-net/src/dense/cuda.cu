// The sums over active features, and the 3×3 convolution of an 8×8 board on tensor cores. `cuda.rs` defines WIDTH and
// the name of the one kernel to compile.
//
// A convolution needs compute capability 8.0 and up, and a WIDTH that is a multiple of 64. Boards are half-precision
// [board][square][channel], read eight channels at a time as a uint4. A filter is float [tap][input][output], with
// a last row of biases. NVIDIA's PTX manual gives the layouts of the fragments, under "mma.m16n8k16".

#define OCTETS (WIDTH / 8)
#define SLABS (WIDTH / 64)
#define PACKED (9 * WIDTH * OCTETS)

// The tests have a plain twin of each of these instructions.
#ifdef __CUDACC__
__device__ __forceinline__ unsigned narrow(float low, float high) {
    unsigned pair;
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
    return pair;
}

__device__ __forceinline__ unsigned short bits(float number) {
    unsigned short half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(number));
    return half;
}

__device__ __forceinline__ float widen(unsigned short half) {
    float number;
    asm("cvt.f32.f16 %0, %1;" : "=f"(number) : "h"(half));
    return number;
}

// sums (16×8) += a (16×16) × b (16×8), by one warp.
__device__ __forceinline__ void multiply(float (&sums)[4], uint4 a, unsigned b0, unsigned b1) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b0), "r"(b1));
}

// Four 8×8 matrices of shared memory, transposed. Each lane names one row.
__device__ __forceinline__ uint4 transposed(const uint4* row) {
    uint4 out;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(out.x), "=r"(out.y), "=r"(out.z), "=r"(out.w)
                 : "r"((unsigned)__cvta_generic_to_shared(row))
                 : "memory");
    return out;
}

__device__ __forceinline__ void start_copy(uint4* to, const uint4* from) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((unsigned)__cvta_generic_to_shared(to)), "l"(from) : "memory");
}

__device__ __forceinline__ void finish_copies() {
    asm volatile("cp.async.wait_all;" ::: "memory");
}
#endif

// In these two a thread has one channel of one position, which has LENGTH places. `Bag` says what they mean. The sums
// are [position][square][channel], in half precision if HALVED.

#ifdef EMBED
extern "C" __global__ void run(const int* __restrict__ places, const float* __restrict__ table, void* __restrict__ out) {
    const size_t index = (size_t)blockIdx.x * blockDim.x + threadIdx.x, position = index / WIDTH, channel = index % WIDTH;
    float sums[SQUARES] = {};
#pragma unroll 16
    for (int entry = 0; entry < LENGTH; entry++) {
        const unsigned place = places[position * LENGTH + entry] - FIRST;
        if (place < SQUARES * ROWS) sums[SQUARES > 1 ? place / ROWS : 0] += table[place % ROWS * WIDTH + channel];
    }
    for (int square = 0; square < SQUARES; square++) {
        const size_t at = (position * SQUARES + square) * WIDTH + channel;
        if (HALVED) ((unsigned short*)out)[at] = bits(sums[square]);
        else ((float*)out)[at] = sums[square];
    }
}
#endif

#ifdef SPREAD
// Adds the gradient of each sum to the rows that made it.
extern "C" __global__ void run(const int* __restrict__ places, const void* __restrict__ gradient, float* table) {
    const size_t index = (size_t)blockIdx.x * blockDim.x + threadIdx.x, position = index / WIDTH, channel = index % WIDTH;
#pragma unroll 16
    for (int entry = 0; entry < LENGTH; entry++) {
        const unsigned place = places[position * LENGTH + entry] - FIRST;
        if (place >= SQUARES * ROWS) continue;
        const size_t at = (position * SQUARES + place / ROWS) * WIDTH + channel;
        const float share = HALVED ? widen(((const unsigned short*)gradient)[at]) : ((const float*)gradient)[at];
        atomicAdd(&table[place % ROWS * WIDTH + channel], share);
    }
}
#endif

#ifdef PACK
// Lays a filter out in the order in which `convolve` reads it: first as it is, then mirrored and transposed for the
// backward pass. Channels are dealt to the lanes so that each lane loads and stores eight neighbouring ones.
extern "C" __global__ void run(const float* filter, uint4* packed) {
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    const int lane = index % 32, half = index / 32 % 2, tile = index / 64 % 4, dy = index / 256 % 3;
    const int dx = index / 768 % 3, chunk = index / 2304 % (2 * SLABS), slab = index / (4608 * SLABS) % SLABS;
    const int tap = 3 * dy + dx, in = 32 * chunk + 8 * (lane % 4) + 4 * half, out = 64 * slab + 8 * (lane / 4) + 2 * tile;
    const auto weight = [=](int in, int out) {
        return index < PACKED ? filter[(tap * WIDTH + in) * WIDTH + out] : filter[((8 - tap) * WIDTH + out) * WIDTH + in];
    };
    const auto pair = [=](int in, int out) { return narrow(weight(in, out), weight(in + 1, out)); };
    packed[index] = make_uint4(pair(in, out), pair(in, out + 1), pair(in + 2, out), pair(in + 2, out + 1));
}
#endif

#ifdef CONVOLVE
// Forwards, relu(filter * boards + bias + extra), where `extra` has EXTRA_ROWS (0, 1 or 64) for each board.
// Backwards, the bare convolution with the mirrored filter.
//
// A warp makes 64 channels of one board. A rank is one fragment, so a step north or south is a choice of
// registers, and ranks off the board cost nothing.
extern "C" __global__ void __launch_bounds__(128) run(
    const uint4* __restrict__ boards, const uint4* __restrict__ packed, const float* __restrict__ filter,
    const uint4* __restrict__ extra, uint4* __restrict__ out
) {
    const int lane = threadIdx.x % 32, group = lane / 4, member = lane % 4, slab = blockIdx.x % SLABS;
    const size_t board = blockIdx.x / SLABS * 4 + threadIdx.x / 32;
    const uint4* weights = packed + (FORWARDS ? 0 : PACKED) + slab * (PACKED / SLABS) + lane;
    const float* biases = filter + 9 * WIDTH * WIDTH + 64 * slab + 8 * group;
    float sums[4][8][4];
#pragma unroll
    for (int index = 0; index < 128; index++) {
        sums[index / 32][index / 4 % 8][index % 4] = FORWARDS ? biases[index / 32 * 2 + index % 4 / 2] : 0.0f;
    }

#pragma unroll 1
    for (int chunk = 0; chunk < WIDTH / 32; chunk++) {
#pragma unroll 1
        for (int dx = 0; dx < 3; dx++) {
            const int file = group + dx - 1;
            const uint4* column = boards + (board * 64 + file) * OCTETS + 4 * chunk + member;
            uint4 ranks[8];
#pragma unroll
            for (int rank = 0; rank < 8; rank++) {
                ranks[rank] = file >= 0 && file < 8 ? column[rank * 8 * OCTETS] : make_uint4(0, 0, 0, 0);
            }
#pragma unroll
            for (int step = 0; step < 24; step++, weights += 32) {
                const int dy = step / 8, tile = step / 2 % 4, half = step % 2;
                const uint4 a = *weights;
#pragma unroll
                for (int rank = dy == 0; rank < 8 - (dy == 2); rank++) {
                    const uint4 b = ranks[rank + dy - 1];
                    multiply(sums[tile][rank], a, half ? b.z : b.x, half ? b.w : b.y);
                }
            }
        }
    }

#pragma unroll
    for (int index = 0; index < 16; index++) {
        const int rank = index / 2, side = index % 2, square = 8 * rank + 2 * member + side, octet = 8 * slab + group;
        const uint4 more = EXTRA_ROWS ? extra[(board * EXTRA_ROWS + (EXTRA_ROWS > 1) * square) * OCTETS + octet]
                                      : make_uint4(0, 0, 0, 0);
        unsigned pairs[4] = {more.x, more.y, more.z, more.w};
#pragma unroll
        for (int tile = 0; tile < 4; tile++) {
            // A comparison, unlike fmaxf, lets a NaN through to be reported.
            const auto finish = [](float sum) { return FORWARDS && sum < 0.0f ? 0.0f : sum; };
            pairs[tile] = narrow(finish(sums[tile][rank][side] + widen(pairs[tile])),
                                 finish(sums[tile][rank][2 + side] + widen(pairs[tile] >> 16)));
        }
        out[(board * 64 + square) * OCTETS + octet] = make_uint4(pairs[0], pairs[1], pairs[2], pairs[3]);
    }
}
#endif

#ifdef GATE
// The gradient before a ReLU, from its output and the gradient after it.
extern "C" __global__ void run(const uint4* output, const uint4* gradient, uint4* gated) {
    const size_t index = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const uint4 a = output[index], b = gradient[index];
    const auto live = [](unsigned pair) { return __vcmpgts2(pair, 0); };
    gated[index] = make_uint4(b.x & live(a.x), b.y & live(a.y), b.z & live(a.z), b.w & live(a.w));
}
#endif

#ifdef CORRELATE
// A filter's gradient over BOARDS boards, as one partial sum for each blockIdx.y.
//
// A block makes 64 inputs by 64 outputs of all nine taps, and a warp a quarter of that for one dx. The 16 squares of
// a product are two ranks four apart, so that six pairs of padded ranks serve every dy.
extern "C" __global__ void __launch_bounds__(384) run(
    const uint4* __restrict__ boards, const uint4* __restrict__ gradient, float* __restrict__ partial
) {
    // The ninth column keeps the rows of a matrix in different banks.
    __shared__ uint4 inputs[2][64][9], outputs[2][100][9];
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, in_slab = blockIdx.x / SLABS, out_slab = blockIdx.x % SLABS;
    const int dx = warp / 4, in_half = warp / 2 % 2, out_half = warp % 2;
    const bool sums_bias = in_slab == 0 && threadIdx.x < 64;
    const auto fetch = [&](size_t board, int stage) {
        for (int index = threadIdx.x; index < 512; index += 384) {
            const int square = index / 8, octet = index % 8;
            const size_t start = (board * 64 + square) * OCTETS + octet;
            start_copy(&inputs[stage][square][octet], boards + start + 8 * in_slab);
            start_copy(&outputs[stage][square + square / 8 * 2 + 11][octet], gradient + start + 8 * out_slab);
        }
    };
    for (int index = threadIdx.x; index < 2 * 100 * 9; index += 384) {
        outputs[index / 900][index / 9 % 100][index % 9] = make_uint4(0, 0, 0, 0);
    }
    __syncthreads();

    float sums[3][2][4][4] = {}, bias = 0.0f;
    fetch(blockIdx.y, 0);
    for (int board = blockIdx.y, stage = 0; board < BOARDS; board += gridDim.y, stage ^= 1) {
        finish_copies();
        __syncthreads();
        if (board + gridDim.y < BOARDS) fetch(board + gridDim.y, stage ^ 1);

        uint4 a[4][2];
#pragma unroll
        for (int index = 0; index < 8; index++) {
            const int rank = index / 2 + lane / 16 * 4;
            a[index / 2][index % 2] = transposed(&inputs[stage][8 * rank + lane % 8][4 * in_half + index % 2 * 2 + lane / 8 % 2]);
        }
#pragma unroll
        for (int index = 0; index < 12; index++) {
            const int padded = index / 2, tile = index % 2 * 2, square = 10 * (padded + lane / 8 % 2 * 4) + lane % 8 + 2 - dx;
            const uint4 b = transposed(&outputs[stage][square][4 * out_half + tile + lane / 16]);
#pragma unroll
            for (int step = 0; step < 6; step++) {
                const int dy = step / 2, rank = padded + dy - 2;
                if (rank < 0 || rank > 3) continue;
                multiply(sums[dy][step % 2][tile], a[rank][step % 2], b.x, b.y);
                multiply(sums[dy][step % 2][tile + 1], a[rank][step % 2], b.z, b.w);
            }
        }
        if (sums_bias) {
#pragma unroll 8
            for (int square = 0; square < 64; square++) {
                bias += widen(((const unsigned short*)outputs[stage][square + square / 8 * 2 + 11])[threadIdx.x]);
            }
        }
    }

    partial += (size_t)blockIdx.y * (9 * WIDTH + 1) * WIDTH + 64 * out_slab;
    if (sums_bias) partial[9 * WIDTH * WIDTH + threadIdx.x] = bias;
#pragma unroll
    for (int index = 0; index < 48; index++) {
        const int dy = index / 16, in_tile = index / 8 % 2, tile = index / 2 % 4, half = index % 2;
        const int row = (3 * dy + dx) * WIDTH + 64 * in_slab + 32 * in_half + 16 * in_tile + 8 * half + lane / 4;
        const float* pair = sums[dy][in_tile][tile] + 2 * half;
        *(float2*)&partial[row * WIDTH + 32 * out_half + 8 * tile + lane % 4 * 2] = make_float2(pair[0], pair[1]);
    }
}
#endif
