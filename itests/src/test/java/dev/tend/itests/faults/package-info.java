/** Faults that are done to a running Tend. {@code bench/faults} and {@code bench/soak} run long. */
package dev.tend.itests.faults;
