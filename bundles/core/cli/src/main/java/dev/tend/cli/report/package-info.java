/**
 * What only the command line shows: the progress of a run, plans, pictures and the JSON Schema.
 * Depends on no other package of this bundle.
 */
@NullMarked
package dev.tend.cli.report;

import org.jspecify.annotations.NullMarked;
