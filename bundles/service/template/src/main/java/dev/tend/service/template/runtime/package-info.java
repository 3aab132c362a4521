/**
 * The values that a template computes with, their operators, methods and functions, and the state
 * of one rendering. It depends on the API alone.
 */
@NullMarked
package dev.tend.service.template.runtime;

import org.jspecify.annotations.NullMarked;
