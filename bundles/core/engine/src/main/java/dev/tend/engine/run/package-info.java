/** Drives the scheduler with real threads, time, watches and a ledger. Has no OSGi imports. */
@NullMarked
package dev.tend.engine.run;

import org.jspecify.annotations.NullMarked;
