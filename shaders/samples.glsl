// Reads kept samples, whichever route made them: a multisampled image, or one array layer per sample.
#ifndef SAMPLES_GLSL
#define SAMPLES_GLSL

#ifdef MULTISAMPLED
#define Samples sampler2DMS
#define fetch_sample(samples, pixel, index) texelFetch(samples, pixel, int(index))
#define samples_size(samples) textureSize(samples)
#else
#define Samples sampler2DArray
#define fetch_sample(samples, pixel, index) texelFetch(samples, ivec3(pixel, index), 0)
#define samples_size(samples) textureSize(samples, 0).xy
#endif

#endif
