/**
 * Secrets that are encrypted in the age format: the keys that open them, and the commands that
 * manage them. The Jagged library does all the cryptography.
 */
@NullMarked
package dev.tend.service.age;

import org.jspecify.annotations.NullMarked;
