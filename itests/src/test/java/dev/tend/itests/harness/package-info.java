/** Starts the built distribution as a process, in a temporary folder. Begin at {@link Site}. */
package dev.tend.itests.harness;
