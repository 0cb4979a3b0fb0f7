# The Internet-provider contract of Pace, Prisacariu and Schneider (ATVA 2007).
#
# c1 to c5 are their clauses, except that c3 has an `else`, since O here binds
# every path. The others are our formulas for the repairs and the expectations
# that they describe.
actions
  fi    # the client gives false information
  s     # the provider suspends the service
  h l   # the client raises its traffic, or lowers it
  p d n # the client pays, delays paying, or notifies the provider
  o sfD # the service is activated; the client sends its form
;
props high;

c1: always F(fi) else P(s);
c2: always [h.high?] O(p + d&n);
c3: always [d&n] (O(l) else eventually O(p&p&p) and [l] eventually O(p&p));
c4: always [d&n.!l] eventually O(p&p&p);
c5: always [o] O(sfD);

# Repairs: a delay counts only after high traffic, and the form is due once.
c23: always [h.high?] (O(p + d&n) and
       [d&n] (O(l) else eventually O(p&p&p) and [l] eventually O(p&p)));
c5b: always F(o) or F(o) until O(o.sfD);

# Expectations: one payment settles a bill, and traffic stays low while in debt.
q1: always [high?.p] P(!(p + d&n));
q2: always [high?.d&n.l] (F(h) until O(p&p));
