/** What {@code bench/fuzz} hands to Jazzer. */
package dev.tend.itests.fuzz;
