# Two vouchers, and a promotion that the shop may end once the issuer lets it.
actions coffee tea cake buy gift;

v1: right coffee|tea;
v2: right coffee|cake;
promo: always [buy] eventually O(gift);

w1: always P(issuer_enact_w2);
pending w2: always P(shop_withdraw_promo);
