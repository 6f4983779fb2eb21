package detect

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/samber/lo"
)

// A name says what a column holds in its last words, in English and in Chinese alike: customer_email is an address,
// and email_sent_count is a count. Phrases are written without gaps, so they fit however a name is cut into words.
// One that starts with = must be the whole name.
var phrases = index(map[Detector]string{
	Email: `email emails emailaddress emailaddr mailaddress mailaddr =mail youxiang
		邮箱 邮箱地址 邮箱号 电子邮件 邮件地址 电邮`,
	Phone: `phone phones phoneno phonenum phonenumber phonenbr telephone telephoneno telephonenumber tel telno telnum
		cellphone mobilephone =mobile usermobile customermobile contactmobile receivermobile mobileno mobilenum mobilenumber
		msisdn fax faxno faxnumber shoujihao
		手机号 手机号码 =手机 联系手机 用户手机 客户手机 联系人手机 收货人手机 电话 电话号 电话号码 座机 座机号 传真`,
	ResidentID: `idcard idcardno idcardnum idcardnumber identitycard identitycardno identitycardnumber residentidnumber
		residentidcard nationalid nationalidnumber sfz sfzh sfzhm shenfenzheng 身份证 身份证号 身份证号码 身份证件号码 公民身份号码`,
	BankCard: `cardno cardnum cardnumber cardpan creditcard debitcard bankcard ccnum ccnumber
		银行卡 银行卡号 银行卡号码 信用卡号 借记卡号 储蓄卡号 =卡号`,
	IBAN:      `iban ibanno ibannumber ibancode 国际银行账号 国际银行账户号码`,
	IPAddress: `ip ipaddr ipaddress ipv4 ipv6 ipv4address ipv6address remoteaddr ip地址`,
	Secret: `password passwd pwd passphrase passwordhash passwdhash pwdhash passworddigest secret secretkey secretaccesskey apikey
		privatekey accesstoken refreshtoken authtoken apitoken sessiontoken bearertoken resettoken 密码 口令 密钥 秘钥 私钥 访问令牌`,
	PersonName: `fullname firstname lastname givenname familyname middlename surname maidenname realname xingming 姓名`,
	PostalAddress: `=address =addressline street streetaddress homeaddress postaladdress mailingaddress billingaddress
		shippingaddress deliveryaddress =地址 住址 家庭地址 收货地址 收件地址 通讯地址 通信地址 详细地址 户籍地址 联系地址`,
	BirthDate: `birthday birthdate dateofbirth dob 生日 出生日期 出生年月 出生年月日`,
	// These end like a phrase above, and are something else.
	"": `loyaltycardno loyaltycardnumber giftcardno giftcardnumber membercardno membercardnumber simcardno simcardnumber
		tablefullname filefullname classfullname companyfullname productfullname`,
})

var (
	// fillers may follow a phrase without changing what it names.
	fillers = wordSet("raw plain text txt str value val list primary secondary alt old new work home")
	// doubts make a name a question, a count or a deed.
	doubts = wordSet(`is has have had can should whether if allow allows allowed enable enabled use uses show hide need needs require
		requires send notify via by per num count cnt total no not opt days times`)
	// measures end the name of a column that holds none of these things, whatever its comment mentions.
	measures = wordSet("count cnt total flag at time date status type kind channel method category mode rate enabled verified length")
	// tails start the part of a phrase that only says whose the thing is, or what for.
	tails = wordSet("of for that which where used in to from with as at")
)

const (
	maxPhraseWords  = 10
	maxCommentWords = 16 // A Chinese character counts as a word. A longer clause is prose, and names nothing.
)

func index(lists map[Detector]string) map[string]Detector {
	all := map[string]Detector{}
	for detector, list := range lists {
		for phrase := range strings.FieldsSeq(list) {
			all[phrase] = detector
		}
	}
	return all
}

func wordSet(list string) map[string]bool {
	return lo.SliceToMap(strings.Fields(list), func(word string) (string, bool) { return word, true })
}

// recognise returns the detectors that a column's name and its comment speak for.
func recognise(name, comment, columnType string) (byName, byComment Detector) {
	nameWords := words(name)
	byName = named(nameWords)
	if end := strings.IndexAny(comment, ",.;:(\n，。；：（、"); end >= 0 {
		comment = comment[:end]
	}
	if clause := words(comment); len(clause) <= maxCommentWords && !measures[lo.LastOrEmpty(nameWords)] && !isDoubtful(nameWords) {
		byComment = named(clause)
	}
	fitting := func(d Detector) Detector { return lo.Ternary(d != "" && canHold(columnType, d), d, "") }
	return fitting(byName), fitting(byComment)
}

func named(all []string) Detector {
	if detector := endsInPhrase(all); detector != "" {
		return detector
	}
	if tail := slices.IndexFunc(all, func(word string) bool { return tails[word] }); tail > 0 {
		return endsInPhrase(all[:tail])
	}
	return ""
}

func endsInPhrase(all []string) Detector {
	for ; len(all) > 0; all = all[:len(all)-1] {
		joined := strings.Join(all, "")
		if detector, found := phrases["="+joined]; found {
			return detector
		}
		// The longest phrase comes first: id_card_no is no bank card.
		for i, word := range all {
			if len(all)-i <= maxPhraseWords {
				if detector, found := phrases[joined]; found {
					qualified := i > 0 && slices.ContainsFunc(all[1:i], func(word string) bool { return tails[word] })
					return lo.Ternary(isDoubtful(all[:i]) || qualified, "", detector)
				}
			}
			joined = joined[len(word):]
		}
		if last := all[len(all)-1]; !fillers[last] && !unicode.IsDigit(rune(last[0])) {
			break
		}
	}
	return ""
}

func isDoubtful(all []string) bool {
	if len(all) > 1 && all[len(all)-1] == "no" { // As in card_no.
		all = all[:len(all)-1]
	}
	return slices.ContainsFunc(all, func(word string) bool { return doubts[word] || word == "否" })
}

// words cuts text at gaps and changes of case, round numbers and between Chinese characters. It returns lower case.
func words(text string) (all []string) {
	start, previous := -1, ' '
	for at, r := range text + " " {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		next, _ := utf8.DecodeRuneInString(text[min(len(text), at+utf8.RuneLen(r)):])
		if start >= 0 && (!inWord || startsWord(previous, r, next)) {
			all, start = append(all, strings.ToLower(text[start:at])), -1
		}
		if inWord && start < 0 {
			start = at
		}
		previous = r
	}
	return all
}

func startsWord(previous, r, next rune) bool {
	isHan := func(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Han, r) }
	return isHan(previous) || isHan(r) || unicode.IsDigit(previous) != unicode.IsDigit(r) ||
		unicode.IsUpper(r) && (unicode.IsLower(previous) || unicode.IsLower(next))
}

type typeClass int

const (
	textType typeClass = iota // Also any that is unknown.
	wideNumber
	smallNumber // Also truth values and fractions.
	timeType
	binaryType
)

var typeClasses = func() map[string]typeClass {
	all := map[string]typeClass{}
	for class, names := range map[typeClass]string{
		wideNumber:  "bigint long numeric decimal number",
		smallNumber: "bool boolean bit tinyint smallint mediumint int integer float double real money enum uuid",
		timeType:    "date datetime time timestamp timestamptz interval year",
		binaryType:  "bytea binary varbinary blob tinyblob mediumblob longblob geometry vector",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = class
		}
	}
	return all
}()

func classOf(columnType string) typeClass {
	name := strings.ToLower(columnType)
	if name == "int8" || name == "int64" {
		return wideNumber
	}
	return typeClasses[name[:strings.IndexFunc(name+" ", func(r rune) bool { return !unicode.IsLetter(r) })]]
}

// canHold reports whether a column of this type has room for what a detector finds.
func canHold(columnType string, detector Detector) bool {
	switch classOf(columnType) {
	case wideNumber:
		return slices.Contains([]Detector{Phone, ResidentID, BankCard, IPAddress, BirthDate}, detector)
	case smallNumber:
		return strings.HasPrefix(strings.ToLower(columnType), "int") && (detector == IPAddress || detector == BirthDate)
	case timeType:
		return detector == BirthDate
	default:
		return true
	}
}
