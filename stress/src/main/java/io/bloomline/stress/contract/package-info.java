/** What real filters and their twins have in common: the calls that hazards make, and the clock. */
package io.bloomline.stress.contract;
