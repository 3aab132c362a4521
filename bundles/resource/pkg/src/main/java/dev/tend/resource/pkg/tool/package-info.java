/**
 * What every package tool offers to the kind, and what their implementations share. Depends on the
 * API and the kit.
 */
@NullMarked
package dev.tend.resource.pkg.tool;

import org.jspecify.annotations.NullMarked;
