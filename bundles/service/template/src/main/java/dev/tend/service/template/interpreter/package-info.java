/**
 * Parses Jinja's statements and expressions into trees, and runs them. It depends on {@code
 * runtime}.
 */
@NullMarked
package dev.tend.service.template.interpreter;

import org.jspecify.annotations.NullMarked;
