/**
 * The second pass of a plan: from what each check found to an execution graph, and its saved form.
 */
@NullMarked
package dev.tend.engine.plan;

import org.jspecify.annotations.NullMarked;
