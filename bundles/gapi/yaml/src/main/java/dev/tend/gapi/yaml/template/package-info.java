/**
 * Jinja templates and expressions, made strict and confined. This is the only package that sees the
 * template library, and a graph without templates loads nothing of it but {@link
 * dev.tend.gapi.yaml.template.Names}.
 */
@NullMarked
package dev.tend.gapi.yaml.template;

import org.jspecify.annotations.NullMarked;
