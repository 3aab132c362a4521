/** What the kinds {@code user} and {@code group} share: the account files and the shadow tools. */
@NullMarked
package dev.tend.parts.accounts;

import org.jspecify.annotations.NullMarked;
