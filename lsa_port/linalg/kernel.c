/* Products of a sparse matrix, stored by row, with blocks of 16 dense columns.
 *
 * A row of a block is one vector, so a cell costs one multiplication of vectors. Nothing is checked
 * here: kernel.py does that. No C library is used, so one machine can compile it for every other.
 */

#include <stdint.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
int _fltused;
int DllMainCRTStartup(void *module, unsigned reason, void *reserved) { return 1; }
#else
#define EXPORT __attribute__((visibility("default")))
#endif
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define INLINE static inline __attribute__((always_inline))

enum { LANES = 16, RUN = 64, AHEAD = 32 };
enum Instructions { BASELINE, AVX2, AVX512 }; /* The baseline is SSE2 on x86, and NEON on ARM. */
enum Product { GRAM_SINGLE, GRAM_DOUBLE, PLAIN_DOUBLE };

typedef float floats __attribute__((vector_size(LANES * sizeof(float)), aligned(4)));
typedef double doubles __attribute__((vector_size(LANES * sizeof(double)), aligned(8)));

typedef struct {
    int64_t product, rows, width, index_bytes, prefetch, busy_count;
    const int64_t *starts; /* Row i has the cells from starts[i] up to starts[i + 1]. */
    const void *columns;
    const double *values;
    const void *x;
    void *out;
    const int64_t *busy;
    void *carried;
} Job;

INLINE int64_t column(const Job job, int64_t cell) {
    return job.index_bytes == 4 ? ((const int32_t *)job.columns)[cell]
                                : ((const int64_t *)job.columns)[cell];
}

/* out += aᵀa x. A row gathers its weighted sum of x and scatters it back while it is in the cache.
 *
 * A long sum would round too much in single precision. So a row is summed in runs, and the sums of
 * the busy columns are now and then moved to `carried`, for the caller to add back. */
#define DEFINE_GRAM(name, vector, real)                                                 \
    INLINE void name(const Job job) {                                                   \
        const vector *x = job.x;                                                        \
        vector *out = job.out, *carried = job.carried;                                  \
        int64_t last_carry = 0, last_cell = job.starts[job.rows] - 1;                   \
        for (int64_t row = 0; row < job.rows; row++) {                                  \
            int64_t first = job.starts[row], end = job.starts[row + 1];                 \
            vector sum = {0};                                                           \
            for (int64_t cell = first; cell < end;) {                                   \
                vector run = {0};                                                       \
                for (int64_t stop = MIN(cell + RUN, end); cell < stop; cell++) {        \
                    if (job.prefetch) {                                                 \
                        int64_t ahead = column(job, MIN(cell + AHEAD, last_cell));      \
                        __builtin_prefetch(x + ahead);                                  \
                        __builtin_prefetch(out + ahead);                                \
                    }                                                                   \
                    run += (real)job.values[cell] * x[column(job, cell)];               \
                }                                                                       \
                sum += run;                                                             \
            }                                                                           \
            for (int64_t cell = first; cell < end; cell++)                              \
                out[column(job, cell)] += (real)job.values[cell] * sum;                 \
            if (end - last_carry < RUN * job.busy_count) continue;                      \
            for (int64_t i = 0; i < job.busy_count; i++) {                              \
                carried[i] += out[job.busy[i]];                                         \
                out[job.busy[i]] = (vector){0};                                         \
            }                                                                           \
            last_carry = end;                                                           \
        }                                                                               \
    }

DEFINE_GRAM(gram_single, floats, float)
DEFINE_GRAM(gram_double, doubles, double)

/* out = a x, for any width from LANES. The last block overlaps the one before it. */
INLINE void plain_double(const Job job) {
    for (int64_t next = 0; next < job.width; next += LANES) {
        int64_t lane = MIN(next, job.width - LANES);
        const double *x = (const double *)job.x + lane;
        for (int64_t row = 0; row < job.rows; row++) {
            doubles sum = {0};
            for (int64_t cell = job.starts[row]; cell < job.starts[row + 1]; cell++)
                sum += job.values[cell] * *(const doubles *)(x + column(job, cell) * job.width);
            *(doubles *)((double *)job.out + row * job.width + lane) = sum;
        }
    }
}

INLINE void run_with_indices(Job job, int64_t index_bytes) {
    job.index_bytes = index_bytes; /* A constant, so the loops are compiled for each size. */
    if (job.product == GRAM_SINGLE) gram_single(job);
    if (job.product == GRAM_DOUBLE) gram_double(job);
    if (job.product == PLAIN_DOUBLE) plain_double(job);
}

INLINE void run(const Job *job) {
    job->index_bytes == 4 ? run_with_indices(*job, 4) : run_with_indices(*job, 8);
}

#ifdef __x86_64__
#include <cpuid.h>

__attribute__((target("avx2,fma"))) static void run_avx2(const Job *job) { run(job); }

__attribute__((target("avx512f"), min_vector_width(512))) static void run_avx512(const Job *job) {
    run(job);
}

/* The best instructions that the processor has and whose registers the system saves. */
EXPORT int best_instructions(void) {
    unsigned a, b, c, d, saved, needed = bit_OSXSAVE | bit_AVX | bit_FMA;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & needed) != needed) return BASELINE;
    __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d)) return BASELINE;
    if (!(b & bit_AVX2) || (saved & 0x06) != 0x06) return BASELINE;
    return b & bit_AVX512F && (saved & 0xe6) == 0xe6 ? AVX512 : AVX2;
}

EXPORT void multiply(const Job *job, int instructions) {
    instructions == AVX512 ? run_avx512(job) : instructions == AVX2 ? run_avx2(job) : run(job);
}
#else
EXPORT int best_instructions(void) { return BASELINE; }
EXPORT void multiply(const Job *job, int instructions) { run(job); }
#endif
