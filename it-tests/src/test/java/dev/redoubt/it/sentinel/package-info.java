/**
 * Does to real sentinels what operators do. Read {@link dev.redoubt.it.sentinel.OperatorIT} first.
 * Everything runs on the test's thread.
 */
@NullMarked
package dev.redoubt.it.sentinel;

import org.jspecify.annotations.NullMarked;
