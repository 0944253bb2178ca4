/* For the host and the kernels alike. */
#ifndef SIDEEYE_CL_PAIR_LOSS_H
#define SIDEEYE_CL_PAIR_LOSS_H

#define PIXEL_LOSS_SOFTNESS (1 / 255.0F) /* the absolute difference is rounded off below about one level */

/* The part of a window that is judged; the rest only gives it context. */
typedef struct {
    int window_width, window_height;
    int left, top, width, height;
    float gaze_x, gaze_y, fovea; /* from the part's corner */
} JudgedPart;

#endif
