package detect

import (
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

func TestNames(t *testing.T) {
	for expected, names := range map[Detector]string{
		Email:         "email EMAIL customer_email eMailAddress e_mail contactEmail2 email_raw email_of_buyer to_email 邮箱 客户电子邮箱",
		Phone:         "phone mobile phone_no home_phone PhoneNumber TEL receiver_mobile msisdn 手机号 联系电话 收货人手机号码",
		ResidentID:    "id_card id_card_no IDCardNo sfzh 身份证号 法人身份证号码",
		BankCard:      "card_number credit_card_no bank_card 银行卡号",
		IBAN:          "iban payee_iban",
		IPAddress:     "ip client_ip ipv4 last_login_ip IPAddress 登录IP地址",
		Secret:        "password password_hash api_key client_secret refreshToken 登录密码",
		PersonName:    "full_name firstName surname 客户姓名",
		PostalAddress: "address address_line_1 street shipping_address 收货地址",
		BirthDate:     "dob date_of_birth birthday 出生日期",
		"": `email_sent_count email_verified email_domain email_id is_email has_phone is_mobile send_email notify_by_email num_emails
			number_of_emails phone_type phone_model microphone hotel zip ship membership vip recipe_tip mac_address name product_name
			table_full_name gift_card_number password_changed_at secret_santa_id token page_token 是否有邮箱 邮箱验证状态 电话次数
			手机型号 订单号 id _ 1`,
	} {
		for name := range strings.FieldsSeq(names) {
			byName, _ := recognise(name, "", "varchar(100)")
			assert.Equal(t, expected, byName, name)
		}
	}
}

func TestCommentsAndTypes(t *testing.T) {
	for _, c := range []struct {
		name, comment, columnType string
		expected                  Detector
	}{
		{"c1", "The customer's e-mail address, in lower case", "text", Email},
		{"c1", "Phone number of the receiver", "", Phone},
		{"lxfs", "用户手机号（必填）", "string", Phone},
		{"c1", "Time of the last email", "text", ""},
		{"c1", "Whether to send email", "text", ""},
		{"c1", "是否绑定手机号", "text", ""},
		{"c1", "How often we called. Not the phone number", "text", ""},
		{"device.kind", "phone, tablet or desktop", "text", ""},
		{"sent_count", "Marketing emails", "text", ""},
		{"email", "", "BOOLEAN", ""},
		{"email", "", "tinyint(1)", ""},
		{"last_email", "", "timestamp with time zone", ""},
		{"emails", "", "bigint", ""},
		{"phone", "", "bigint", Phone},
		{"birthday", "", "date", BirthDate},
	} {
		assert.Equal(t, c.expected, lo.CoalesceOrEmpty(recognise(c.name, c.comment, c.columnType)), c)
	}
}

func TestValues(t *testing.T) {
	for expected, values := range map[Detector][]string{
		Email:      {"a.b+c@shop.example", "用户@例子.中国"},
		Phone:      {"13800138000", "+86 138 0013 8000", "+44 20 7946 0958", "(415) 555-0132", "010-12345678"},
		ResidentID: {"11010519491231002X", "11010519491231002x"},
		BankCard:   {"4111 1111 1111 1111", "378282246310005", "5555555555554444", "6200000000000005"},
		IBAN:       {"GB82 WEST 1234 5698 7654 32", "DE89370400440532013000"},
		IPAddress:  {"192.0.2.1", "2001:db8::1", "192.0.2.1/32"},
		Secret:     {"key=AKIA" + strings.Repeat("A", 16), "-----BEGIN RSA PRIVATE" + " KEY-----", "postgres://app:pw@db/shop"},
		"": {
			"a@b", "write to a@shop.example", "1700000000", "1700000000000", "2026-03-01", "+12", "12.50", "1.2.3", "192.0.2.0/24",
			"110105194912310021", "4111111111111112", "GB82WEST12345698765433", "https://shop.example:8080/a@b",
		},
	} {
		for _, value := range values {
			passed := lo.Keys(lo.PickBy(valueTests, func(_ Detector, test func(string) bool) bool { return test(value) }))
			assert.Equal(t, lo.Compact([]Detector{expected}), passed, value)
		}
	}
}

func TestTallyNeedsAMajorityButForSecrets(t *testing.T) {
	email, secret, staff := catalog.ClassificationID{1}, catalog.ClassificationID{2}, catalog.ClassificationID{3}
	rules, err := Compile(map[catalog.ClassificationID]Rule{email: {Detector: Email}, secret: {Detector: Secret}, staff: {ValuePattern: `E\d|E\d{4}`}})
	require.NoError(t, err)
	find := func(values ...string) Findings {
		tally := rules.Tally()
		for _, value := range values {
			tally.Add(value)
		}
		return tally.Findings()
	}
	assert.Equal(t, Findings{email: {ByValues, 2, 3}}, find("a@x.example", " b@x.example ", "none", "", " "))
	assert.Equal(t, Findings{secret: {ByValues, 1, 3}}, find("a@x.example", "hello", "mysql://u:p@db"))
	assert.Equal(t, Findings{staff: {ByValues, 1, 1}}, find("E1234"))
	assert.Empty(t, find("xE1234", "E12345"))
	assert.Empty(t, find())
}

func TestBadPatternsAreRefused(t *testing.T) {
	for rule, code := range map[Rule]catalog.Code{
		{NamePattern: "("}:                      catalog.CodeInvalid,
		{NamePattern: "x*"}:                     catalog.CodeInvalid,
		{ValuePattern: `(a)\1`}:                 catalog.CodeInvalid,
		{ValuePattern: "a\x00"}:                 catalog.CodeInvalid,
		{ValuePattern: "a{900}b{900}"}:          catalog.CodeLimitExceeded,
		{NamePattern: strings.Repeat("a", 501)}: catalog.CodeLimitExceeded,
	} {
		assert.Equal(t, code, catalog.CodeOf(rule.Check()), rule)
	}
}
