/** Users and groups, from the C library's name service. Depends on the API and on libc. */
@NullMarked
package dev.tend.linux.account;

import org.jspecify.annotations.NullMarked;
