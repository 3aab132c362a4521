/**
 * Works out what tags stand for: variables, facts, secrets, references and templates. Depends on
 * the API and on its sibling packages.
 */
@NullMarked
package dev.tend.gapi.yaml.value;

import org.jspecify.annotations.NullMarked;
