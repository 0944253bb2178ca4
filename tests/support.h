/* Each tests/test_*.c is one program that defines test_suite(). Its tests share a process, since OpenCL
 * drivers do not survive a fork. */
#ifndef SIDEEYE_TESTS_SUPPORT_H
#define SIDEEYE_TESTS_SUPPORT_H

#include "reference/check.h"

#include <check.h>

Suite *test_suite(void);

/* A suite of the tests in a list that ends with NULL. */
Suite *suite_of(const char *name, const TTest *const *tests);

/* The default device with these settings, opened once and closed when the program ends. */
SideeyeContext *test_context(SideeyeKernels kernels, SideeyeGemm gemm);
Device *test_device(SideeyeKernels kernels, SideeyeGemm gemm);

/* The same, with neither forced. */
Device *usual_device(void);

/* Waits for the device and fails the test with its error, if any. */
void assert_device_ok(Device *device);

/* Runs a table that ends with a NULL name, on several seeds, both kernel shapes and both back ends. */
void assert_checks_pass(const KernelCheck *checks);

/* A path in a folder that is removed when the program ends. Valid for the next seven calls too. */
const char *scratch_path(const char *name);

#endif
