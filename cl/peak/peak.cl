/* As many multiply-adds as a device can do: independent chains that never leave its registers. */

#if NATIVE_LANES >= 16
typedef float16 Register;
#elif NATIVE_LANES >= 8
typedef float8 Register;
#elif NATIVE_LANES >= 4
typedef float4 Register;
#else
typedef float Register;
#endif

kernel void multiply_add(global Register *sums, float factor, float term, int rounds) {
    Register chains[PEAK_CHAINS];
#pragma unroll
    for (int i = 0; i < PEAK_CHAINS; i++)
        chains[i] = sums[get_global_id(0)] + i;
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < PEAK_STEPS * PEAK_CHAINS; i++)
            chains[i % PEAK_CHAINS] = chains[i % PEAK_CHAINS] * factor + term;
    Register sum = 0;
#pragma unroll
    for (int i = 0; i < PEAK_CHAINS; i++)
        sum += chains[i] - i;
    sums[get_global_id(0)] = sum;
}
