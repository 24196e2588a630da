/* Products of a matrix, stored by row, with blocks of 16 dense columns.
 *
 * A row of a block is one vector, so a cell costs one multiplication of vectors. Nothing is checked
 * here: the callers do that. No C library is used, so one machine can compile it for every other.
 */

#include <stdint.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
int _fltused;
int DllMainCRTStartup(void *module, unsigned reason, void *reserved) { return 1; }
#else
#define EXPORT __attribute__((visibility("default")))
#endif
#define INLINE static inline __attribute__((always_inline))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

enum {
    LANES = 16,
    RUN = 64,     /* Cells in one partial sum. */
    CARRY = 16,   /* Cells between two carries, for each busy column. */
    AHEAD = 32,   /* Cells from a prefetch to its use. */
    GROUP = 4,    /* Dense rows at once. */
    PANEL = 2048, /* Dense columns at once. */
};
enum Instructions { BASELINE, AVX2, AVX512 }; /* The baseline is SSE2 on x86, and NEON on ARM. */
enum Product { GRAM_SINGLE, GRAM_DOUBLE, SPARSE_TIMES, DENSE_TIMES, DENSE_TRANSPOSED_TIMES };

typedef float floats __attribute__((vector_size(LANES * sizeof(float)), aligned(4)));
typedef double doubles __attribute__((vector_size(LANES * sizeof(double)), aligned(8)));

/* A sparse row i has the doubles from values[starts[i]] up to values[starts[i + 1]].
 * A dense one has `length` floats from values[i * stride]. */
typedef struct {
    int64_t product, rows, length, stride, index_bytes, prefetch, busy_count;
    const int64_t *starts;
    const void *columns, *values, *x;
    void *out;
    const int64_t *busy;
    void *carried;
} Job;

INLINE int64_t column(const Job job, int64_t cell) {
    return job.index_bytes == 4 ? ((const int32_t *)job.columns)[cell]
                                : ((const int64_t *)job.columns)[cell];
}

INLINE int64_t column_ahead(const Job job, int64_t cell) {
    return column(job, MIN(cell + AHEAD, job.starts[job.rows] - 1));
}

/* out += aᵀa x. A row gathers its weighted sum of x and scatters it back while it is in the cache.
 *
 * A long sum would round too much in single precision. So a row is summed in runs, and the sums of
 * the busy columns are now and then moved to `carried`, for the caller to add back. */
#define DEFINE_GRAM(name, vector, real)                                                   \
    INLINE void name(const Job job) {                                                     \
        const double *values = job.values;                                                \
        const vector *x = job.x;                                                          \
        vector *out = job.out, *carried = job.carried;                                    \
        int64_t last_carry = 0;                                                           \
        for (int64_t row = 0; row < job.rows; row++) {                                    \
            int64_t first = job.starts[row], end = job.starts[row + 1];                   \
            vector sum = {0};                                                             \
            for (int64_t cell = first; cell < end;) {                                     \
                vector run = {0};                                                         \
                for (int64_t stop = MIN(cell + RUN, end); cell < stop; cell++) {          \
                    if (job.prefetch) __builtin_prefetch(x + column_ahead(job, cell));    \
                    if (job.prefetch) __builtin_prefetch(out + column_ahead(job, cell));  \
                    run += (real)values[cell] * x[column(job, cell)];                     \
                }                                                                         \
                sum += run;                                                               \
            }                                                                             \
            for (int64_t cell = first; cell < end; cell++)                                \
                out[column(job, cell)] += (real)values[cell] * sum;                       \
            if (end - last_carry < CARRY * job.busy_count) continue;                      \
            for (int64_t i = 0; i < job.busy_count; i++) {                                \
                carried[i] += out[job.busy[i]];                                           \
                out[job.busy[i]] = (vector){0};                                           \
            }                                                                             \
            last_carry = end;                                                             \
        }                                                                                 \
    }

DEFINE_GRAM(gram_single, floats, float)
DEFINE_GRAM(gram_double, doubles, double)

/* out = a x. The rows of `out` are `stride` apart, and take only `length` of the lanes. */
INLINE void sparse_times(const Job job) {
    const double *values = job.values;
    const doubles *x = job.x;
    for (int64_t row = 0; row < job.rows; row++) {
        doubles sum = {0};
        for (int64_t cell = job.starts[row]; cell < job.starts[row + 1]; cell++) {
            if (job.prefetch) __builtin_prefetch(x + column_ahead(job, cell));
            sum += values[cell] * x[column(job, cell)];
        }
        double *out = (double *)job.out + row * job.stride;
        for (int lane = 0; lane < LANES; lane++)
            if (lane < job.length) out[lane] = sum[lane];
    }
}

/* out += a x, or aᵀx, for dense a. With so narrow a block, BLAS spends a third of its time copying
 * a. The vectors for a group of rows stay in registers, and a panel of the others in the cache. */
INLINE void dense_times(const Job job, int is_transposed) {
    const floats *x = job.x;
    floats *out = job.out;
    for (int64_t first = 0; first < job.length; first += PANEL) {
        for (int64_t row = 0; row < job.rows; row += GROUP) {
            const float *a[GROUP];
            floats held[GROUP] = {0};
            for (int g = 0; g < GROUP; g++) {
                a[g] = (const float *)job.values + MIN(row + g, job.rows - 1) * job.stride;
                if (is_transposed && row + g < job.rows) held[g] = x[row + g];
            }
            for (int64_t i = first; i < MIN(first + PANEL, job.length); i++) {
                floats passing = is_transposed ? out[i] : x[i];
                for (int g = 0; g < GROUP; g++)
                    if (is_transposed) passing += a[g][i] * held[g];
                    else held[g] += a[g][i] * passing;
                if (is_transposed) out[i] = passing;
            }
            for (int g = 0; g < GROUP; g++)
                if (!is_transposed && row + g < job.rows) out[row + g] += held[g];
        }
    }
}

INLINE void run_sparse(Job job, int64_t index_bytes) {
    job.index_bytes = index_bytes; /* A constant, so the loops are compiled for each size. */
    if (job.product == GRAM_SINGLE) gram_single(job);
    if (job.product == GRAM_DOUBLE) gram_double(job);
    if (job.product == SPARSE_TIMES) sparse_times(job);
}

INLINE void run(const Job *job) {
    if (job->product == DENSE_TIMES) dense_times(*job, 0);
    else if (job->product == DENSE_TRANSPOSED_TIMES) dense_times(*job, 1);
    else if (job->index_bytes == 4) run_sparse(*job, 4);
    else run_sparse(*job, 8);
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
