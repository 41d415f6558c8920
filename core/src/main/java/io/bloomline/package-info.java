/**
 * What every Bloomline filter promises. Describe a filter with {@link io.bloomline.FilterSpec}, create it from
 * {@code io.bloomline.offheap}, and use it as a {@link io.bloomline.MembershipFilter}.
 */
package io.bloomline;
