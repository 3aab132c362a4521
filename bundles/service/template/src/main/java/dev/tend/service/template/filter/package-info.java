/**
 * Jinja's and Ansible's filters and tests, one family to a class. It depends on {@code runtime},
 * the kit's JSON reader, and the libraries that this bundle embeds.
 */
@NullMarked
package dev.tend.service.template.filter;

import org.jspecify.annotations.NullMarked;
