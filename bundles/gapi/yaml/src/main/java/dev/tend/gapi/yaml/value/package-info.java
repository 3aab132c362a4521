/**
 * Evaluates tags: variables, facts, secrets, references and templates. It depends on the API, the
 * template service, {@code input} and {@code syntax}.
 */
@NullMarked
package dev.tend.gapi.yaml.value;

import org.jspecify.annotations.NullMarked;
