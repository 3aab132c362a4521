/**
 * The filters, tests, methods and functions that a template can call. It depends on {@code runtime}
 * and on RE2/J.
 */
@NullMarked
package dev.tend.service.template.builtin;

import org.jspecify.annotations.NullMarked;
