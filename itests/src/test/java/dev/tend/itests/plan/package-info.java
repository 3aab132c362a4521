/** End-to-end tests of plans, saved plans, held removals and the ledger's commands. */
@NullMarked
package dev.tend.itests.plan;

import org.jspecify.annotations.NullMarked;
