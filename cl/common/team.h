/* For the host and the kernels alike. */
#ifndef SIDEEYE_CL_TEAM_H
#define SIDEEYE_CL_TEAM_H

enum { TEAM_GROUP = 128 }; /* the work-items in a group of grid_2d() or grid_linear() */

#endif
