// The one hot loop of the encoder. It is in C because Go does not vectorise:
// see BenchmarkMatmul.

// Eight floats, at any address. The compiler maps them to what the processor has.
typedef float lanes __attribute__((vector_size(32), aligned(4), may_alias));

enum { LANES = 8, ROWS = 4, COLUMNS = 3 }; // a tile's sums fit the registers of AVX2

// product sets c[i][j] to the dot product of row i of a and row j of b, each of
// length k, a multiple of LANES. The strides are the distances between rows.
static inline __attribute__((always_inline)) void product(
	float *c, int cStride, const float *a, int aStride, const float *b, int bStride, int m, int n, int k)
{
	for (int j = 0; j < n; j += COLUMNS) {
		for (int i = 0; i < m; i += ROWS) {
			// A tile at an edge repeats its last row or column.
			const float *row[ROWS], *column[COLUMNS];
			for (int r = 0; r < ROWS; r++)
				row[r] = a + (long)(i + r < m ? i + r : m - 1) * aStride;
			for (int s = 0; s < COLUMNS; s++)
				column[s] = b + (long)(j + s < n ? j + s : n - 1) * bStride;

			lanes sum[ROWS][COLUMNS] = {0};
			for (int p = 0; p < k; p += LANES) {
#pragma GCC unroll 4
				for (int r = 0; r < ROWS; r++) {
#pragma GCC unroll 3
					for (int s = 0; s < COLUMNS; s++)
						sum[r][s] += *(const lanes *)(row[r] + p) * *(const lanes *)(column[s] + p);
				}
			}
#pragma GCC unroll 4
			for (int r = 0; r < ROWS; r++) {
#pragma GCC unroll 3
				for (int s = 0; s < COLUMNS; s++) {
					lanes v = sum[r][s];
					if (i + r < m && j + s < n)
						c[(long)(i + r) * cStride + j + s] = ((v[0] + v[4]) + (v[1] + v[5])) + ((v[2] + v[6]) + (v[3] + v[7]));
				}
			}
		}
	}
}

void bert_matmul(float *c, int cStride, const float *a, int aStride, const float *b, int bStride, int m, int n, int k)
{
	product(c, cStride, a, aStride, b, bStride, m, n, k);
}

#ifdef __x86_64__
__attribute__((target("avx2,fma")))
#endif
void bert_matmul_avx2(float *c, int cStride, const float *a, int aStride, const float *b, int bStride, int m, int n, int k)
{
	product(c, cStride, a, aStride, b, bStride, m, n, k);
}
