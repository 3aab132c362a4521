/**
 * The values that a template computes with, their operators, the built-in filters, tests, methods
 * and functions, and the state of one rendering. It depends on the API and on RE2/J.
 */
@NullMarked
package dev.tend.service.template.runtime;

import org.jspecify.annotations.NullMarked;
