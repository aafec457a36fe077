from django.contrib.auth.views import LogoutView
from django.urls import path

from pta_site.accounts.views import account, entering, users

urlpatterns = [
    path("accounts/login/", entering.log_in, name="login"),
    path("accounts/logout/", LogoutView.as_view(next_page="login"), name="logout"),
    path("accounts/sign-up/", entering.sign_up, name="sign-up"),
    path("accounts/join/<str:secret>/", entering.join, name="join"),
    path("accounts/reset/<str:secret>/", entering.reset_password, name="password-reset"),
    path("accounts/", account.account, name="account"),
    path("accounts/password/", account.change_password, name="password-change"),
    path("accounts/export/", account.export_data, name="account-export"),
    path("accounts/delete/", account.delete_account, name="account-delete"),
    path("accounts/tokens/<int:token_id>/revoke/", account.revoke_token, name="token-revoke"),
    path("admin/users/", users.users, name="users"),
    path("admin/users/sign-up/", users.set_sign_up, name="sign-up-policy"),
    path("admin/users/<int:user_id>/", users.change_user, name="user-change"),
    path("admin/users/<int:user_id>/reset/", users.make_reset_link, name="user-reset"),
    path(
        "admin/users/invitations/<int:link_id>/withdraw/",
        users.withdraw_invitation,
        name="invitation-withdraw",
    ),
]
